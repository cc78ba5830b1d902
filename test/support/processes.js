import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const TOOLS = process.env.SAMOVAR_TOOLS ?? path.join(os.homedir(), '.cache/samovar');
const POSTGRES_ROOT = '/usr/lib/postgresql';

/** The path of a program that test/install-servers.sh installs, or undefined. */
export function findProgram(name) {
  const versions = fs.existsSync(POSTGRES_ROOT) ? fs.readdirSync(POSTGRES_ROOT) : [];
  const folders = [
    ...versions.map((version) => path.join(POSTGRES_ROOT, version, 'bin')),
    ...process.env.PATH.split(path.delimiter),
    '/usr/sbin',
    path.join(TOOLS, 'seaweedfs/bin'),
    path.join(TOOLS, 'prometheus/usr/bin'),
  ];
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

export function requireProgram(name) {
  const file = findProgram(name);
  if (!file) throw new Error(`${name} is not installed; run test/install-servers.sh`);
  return file;
}

export async function freePorts(count, host = '127.0.0.1') {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, host));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Tries until `attempt` gives something other than false or undefined without throwing. */
export async function eventually(what, attempt, seconds = 60) {
  const deadline = Date.now() + seconds * 1000;
  for (let pause = 25; ; pause = Math.min(pause * 2, 400)) {
    let cause;
    try {
      const result = await attempt();
      if (result !== false && result !== undefined) return result;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what}`, { cause });
    await sleep(pause);
  }
}

/** Starts a server, waits until it is ready, and gives the function that stops it. */
export async function startProcess(program, args, { isReady, stopSignal = 'SIGKILL', ...options }) {
  const child = spawn(requireProgram(program), args, { stdio: 'pipe', ...options });
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
  }
  const kill = () => child.kill(stopSignal);
  const exited = once(child, 'exit');
  process.on('exit', kill);
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await exited;
  };
  try {
    await eventually(program, async () => child.exitCode !== null || (await isReady()));
    if (child.exitCode !== null) throw new Error(`exit code ${child.exitCode}`);
  } catch (cause) {
    await stop();
    throw new Error(`${program} did not start:\n${log}`, { cause });
  }
  return stop;
}
