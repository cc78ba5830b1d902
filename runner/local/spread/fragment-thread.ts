import { parentPort, workerData } from 'node:worker_threads';
import { withTelemetry } from '../../telemetry/telemetry.js';
import { CarriedLink } from '../../transport/carried-link.js';
import { buffersOf, type ToCarrier } from '../../transport/carrier.js';
import type { News, ThreadData, ToThread } from './messages.js';
import { serveFragment } from './serve-fragment.js';

const port = parentPort!;
const { work, fragments } = workerData as ThreadData;

const tell = (news: News) => port.postMessage(news);
const send = (message: ToCarrier) => port.postMessage(message, buffersOf(message));
const links = new Map(fragments.map((fragment) => [fragment, new CarriedLink(send)]));
port.on('message', ({ fragment, message }: ToThread) => links.get(fragment)?.hear(message));

await withTelemetry(() =>
  Promise.all(
    [...links].map(async ([fragment, link]) => {
      tell({ kind: 'report', fragment, report: await serveFragment(work, fragment, link, tell) });
    }),
  ),
);
process.exit();
