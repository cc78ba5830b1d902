import { parentPort, workerData } from 'node:worker_threads';
import { buffersOf } from '../carrier.js';
import { Attempt } from './attempt.js';
import type { NatsLinkSettings, ToNatsCarrier } from './carrier-context.js';
import { NatsCarrier } from './carrier.js';
import { connectToNats } from './connect.js';

const port = parentPort!;
const settings = workerData as NatsLinkSettings;

// What was in flight on a lost connection is in doubt, so the attempt fails and never resumes.
const connection = await connectToNats(settings.access, { reconnect: false, pingInterval: 10_000 });
const attempt = new Attempt(connection, settings.attempt);
const carrier = new NatsCarrier(attempt, settings, (message) =>
  port.postMessage(message, buffersOf(message)),
);
await carrier.start();

port.on('message', (message: ToNatsCarrier) => {
  if (message.kind === 'close') void carrier.flush().then(() => process.exit());
  else carrier.carry(message);
});
