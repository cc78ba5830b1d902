import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Where pods reach the servers that tests start. */
export const HOST_ADDRESS = process.env.CLUSTER_NODE_IP;

function execute(program, args, input) {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { maxBuffer: 1 << 28 }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    // A program that fails before it reads its input says why through its exit.
    child.stdin.on('error', () => {}).end(input);
  });
}

export function kubectl(args, input) {
  return execute('kubectl', args, input);
}

export function helm(args, input) {
  return execute('helm', args, input);
}

export async function getJson(args) {
  return JSON.parse(await kubectl(['get', ...args, '-o', 'json']));
}

/** Each version of the objects, from the present one on, for at most so many seconds. */
export async function* watchJson(args, seconds) {
  const flags = ['--watch', '--output=jsonpath={@}{"\\n"}'];
  const options = { stdio: ['ignore', 'pipe', 'inherit'], timeout: seconds * 1000 };
  const child = spawn('kubectl', ['get', ...args, ...flags], options);
  try {
    for await (const line of createInterface(child.stdout)) yield JSON.parse(line);
  } finally {
    child.kill();
  }
}

/** Gives a free local port that leads to the target's, and the way to close it. */
export async function portForward(namespace, target, port) {
  const args = ['port-forward', '-n', namespace, '--address=127.0.0.1', target, `:${port}`];
  const child = spawn('kubectl', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [line] = await once(child.stdout, 'data');
  return { port: Number(/:(\d+) ->/.exec(line)[1]), stop: () => child.kill() };
}
