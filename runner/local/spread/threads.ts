import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../errors.js';
import type { FragmentReport } from '../../transformation/outcome.js';
import { buffersOf, type FromCarrier } from '../../transport/carrier.js';
import { Hub } from '../../transport/hub.js';
import type { FromThread, ThreadData, ToThread } from './messages.js';
import type { Member, Supervisor } from './supervisor.js';

/** A thread costs memory and start-up time, so fragments share them beyond what cores can use. */
const MOST_THREADS = availableParallelism() + 1;

/** Runs fragments in worker threads. This thread passes their frames on, without copying them. */
export function runInThreads(supervisor: Supervisor): Promise<FragmentReport[]> {
  const { fragments, work } = supervisor;
  const count = Math.min(fragments.length, MOST_THREADS);
  const deliver = (fragment: number, message: FromCarrier) =>
    threads[fragment % count].postMessage(
      { fragment, message } satisfies ToThread,
      buffersOf(message),
    );
  const hub = new Hub(fragments.length, deliver);
  const shares = Array.from({ length: count }, (_, i) =>
    fragments.filter((one) => one % count === i),
  );
  const threads = shares.map((share) => startThread({ work, fragments: share }, supervisor, hub));
  const members = threads.map((thread, i): Member => ({
    fragments: shares[i],
    ended: endOf(thread),
    stop: (stop) => shares[i].forEach((fragment) => deliver(fragment, { kind: 'stop', stop })),
    kill: () => void thread.terminate(),
  }));
  return supervisor.watch(members);
}

function startThread(workerData: ThreadData, supervisor: Supervisor, hub: Hub): Worker {
  const thread = new Worker(new URL('./fragment-thread.js', import.meta.url), { workerData });
  return thread.on('message', (message: FromThread) => {
    const isNews =
      message.kind === 'log' || message.kind === 'progress' || message.kind === 'report';
    if (isNews) supervisor.hear(message);
    else hub.carry(message);
  });
}

function endOf(thread: Worker): Promise<string> {
  let how = 'its thread ended early';
  thread.on('error', (error) => (how = `its thread failed: ${messageOf(error)}`));
  return new Promise((resolve) => thread.once('exit', () => resolve(how)));
}
