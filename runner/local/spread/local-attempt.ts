import { Attempt } from '../../transport/nats/attempt.js';
import { connectToNats, type NatsAccess } from '../../transport/nats/connect.js';

export function createLocalAttempt(access: NatsAccess, id: string): Promise<void> {
  return withAttempt(access, id, (attempt) => attempt.create());
}

export function deleteLocalAttempt(access: NatsAccess, id: string): Promise<void> {
  return withAttempt(access, id, (attempt) => attempt.delete());
}

/** Each use has a connection of its own, so a server that restarted meanwhile is no obstacle. */
async function withAttempt(
  access: NatsAccess,
  id: string,
  use: (attempt: Attempt) => Promise<void>,
) {
  const connection = await connectToNats(access, { reconnect: false });
  await use(new Attempt(connection, id)).finally(() => connection.close());
}
