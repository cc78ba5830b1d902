import { fork, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { messageOf } from '../../errors.js';
import type { FragmentReport } from '../../transformation/outcome.js';
import type { NatsAccess } from '../../transport/nats/connect.js';
import { createLocalAttempt, deleteLocalAttempt } from './local-attempt.js';
import type { News, ToProcess } from './messages.js';
import type { Member, Supervisor } from './supervisor.js';

/** Runs each fragment in a child process. They talk through JetStream, exactly as pods do. */
export async function runInProcesses(
  supervisor: Supervisor,
  access: NatsAccess,
): Promise<FragmentReport[]> {
  const attempt = randomUUID();
  try {
    await createLocalAttempt(access, attempt);
  } catch (error) {
    return supervisor.giveUp(error);
  }
  const { fragments, work, host } = supervisor;
  try {
    const members = fragments.map((fragment) => {
      const link = { access, attempt, fragment, fragmentCount: fragments.length };
      return startProcess({ kind: 'run', work, link }, supervisor);
    });
    return await supervisor.watch(members);
  } finally {
    await deleteLocalAttempt(access, attempt).catch((error: unknown) => {
      host.log.warn(`could not delete the stream of attempt ${attempt}: ${messageOf(error)}`);
    });
  }
}

function startProcess(order: ToProcess & { kind: 'run' }, supervisor: Supervisor): Member {
  const child = fork(new URL('./fragment-process.js', import.meta.url), {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  // A child that cannot be told is about to end, and is dealt with then.
  const send = (message: ToProcess) => child.connected && child.send(message, () => undefined);
  child.on('message', (news: News) => supervisor.hear(news));
  send(order);
  return {
    fragments: [order.link.fragment],
    ended: endOf(child),
    stop: (stop) => send({ kind: 'stop', stop }),
    kill: () => child.kill('SIGKILL'),
  };
}

function endOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve) => {
    child.on('error', (error) => resolve(`its process could not start: ${error.message}`));
    child.on('close', (code, signal) => {
      resolve(`its process ${signal ? `was killed by ${signal}` : `exited with code ${code}`}`);
    });
  });
}
