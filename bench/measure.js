import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The wall time of a whole process and, for Samovar, its peak memory. */
export async function timed(program, args, env = {}) {
  const started = performance.now();
  const stdio = ['ignore', 'pipe', 'inherit', 'pipe'];
  const child = spawn(program, args, { stdio, env: { ...process.env, ...env } });
  const outputs = [text(child.stdio[1]), text(child.stdio[3])];
  const [code] = await once(child, 'exit');
  const seconds = (performance.now() - started) / 1000;
  const [log, kibibytes] = await Promise.all(outputs);
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${code}:\n${log}`);
  return { seconds, mebibytes: kibibytes / 1024 };
}

export function samovar(file, parameters, flags = []) {
  const given = Object.entries(parameters).flatMap((pair) => ['--param', pair.join('=')]);
  const node = ['--require', beside('report-memory.cjs'), beside('../dist/cli/main.js')];
  return timed(process.execPath, [...node, 'run', file, ...given, ...flags], { TZ: 'UTC' });
}

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
}
