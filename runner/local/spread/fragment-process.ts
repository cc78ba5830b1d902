import { once } from 'node:events';
import { withTelemetry } from '../../telemetry/telemetry.js';
import { lostStop } from '../../transport/carrier.js';
import { openNatsLink, type NatsLink } from '../../transport/nats/link.js';
import type { News, ToProcess } from './messages.js';
import { serveFragment } from './serve-fragment.js';

/** How long a process whose parent is gone may take to roll back. */
const ORPHAN_MS = 15_000;

let link: NatsLink | undefined;

function tell(news: News): Promise<unknown> {
  return new Promise((resolve) => process.send!(news, undefined, undefined, resolve));
}

function stopFor(cause: string): void {
  if (!link) process.exit(1);
  link.hear({ kind: 'stop', stop: lostStop(cause) });
}

async function run({ work, link: settings }: ToProcess & { kind: 'run' }): Promise<void> {
  const { fragment, access, attempt } = settings;
  const steps = work.plan.fragments[fragment].copies.map((id) => work.plan.copies[id].step);
  process.on('SIGTERM', () => stopFor(`the process of "${steps[0]}" was stopped by SIGTERM`));
  const own = (link = openNatsLink(settings));
  await withTelemetry(async () => {
    const report = await serveFragment(work, fragment, own, (news) => void tell(news));
    await tell({ kind: 'report', fragment, report });
    await own.close();
  });
  if (!process.connected && fragment === 0) {
    const { deleteLocalAttempt } = await import('./local-attempt.js');
    await deleteLocalAttempt(access, attempt);
  }
  process.exit();
}

// Ctrl-C reaches every process of the terminal; the parent passes it on as one stop.
process.on('SIGINT', () => undefined);
process.on('message', (message: ToProcess) => {
  if (message.kind === 'run') void run(message);
  else link?.hear(message);
});

if (process.connected) await once(process, 'disconnect');
stopFor('the process that started the run is gone');
setTimeout(() => process.exit(1), ORPHAN_MS);
