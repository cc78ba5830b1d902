import { spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import os from 'node:os';
import type { Readable } from 'node:stream';
import { failed, messageOf, SamovarError } from '../errors.js';

/** How long a program that is told to end may take before it is killed. */
const GRACE_MS = 3000;

export interface Surroundings {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

export class CannotStart extends SamovarError {
  constructor(cause: string) {
    super('Failed', cause);
  }
}

/** Runs a program with no shell and no input. Gives its exit status, and what `read` made of its output. */
export async function runProgram<T>(
  [program, ...words]: readonly string[],
  { cwd, env, signal }: Surroundings,
  read: (stdout: Readable, stderr: Readable) => T | Promise<T>,
): Promise<{ status: number; output: T }> {
  if ([program, ...words].some((word) => word.includes('\0'))) {
    throw failed('the command holds a null character');
  }
  // In a group of its own, so that a stop also reaches the programs that it starts.
  const child = spawn(program, words, {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  await once(child, 'spawn').catch((error: unknown) => {
    throw new CannotStart(`cannot run ${program} in ${cwd}: ${messageOf(error)}`);
  });
  let timer: NodeJS.Timeout | undefined;
  const listener = addAbortListener(signal, () => {
    signalGroup(child.pid!, 'SIGTERM');
    timer = setTimeout(() => signalGroup(child.pid!, 'SIGKILL'), GRACE_MS);
  });
  try {
    const [ending, output] = await Promise.all([
      once(child, 'close'),
      read(child.stdout, child.stderr),
    ]);
    const [code, endedBy] = ending as [number | null, NodeJS.Signals];
    return { status: code ?? 128 + os.constants.signals[endedBy], output };
  } catch (error) {
    signalGroup(child.pid!, 'SIGKILL');
    throw error;
  } finally {
    listener[Symbol.dispose]();
    clearTimeout(timer);
  }
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // It has ended by itself.
  }
}
