import { Broker } from '../../../dist/runner/transport/control/broker.js';
import { connectToNats } from '../../../dist/runner/transport/nats/connect.js';
import { OPERATOR_NAMESPACE } from './chart.js';
import { getJson, portForward } from './kubectl.js';

/** Calls back with a JetStream manager for a namespace's account on the chart's server. */
export async function withJetStream(namespace, use) {
  const { data } = await getJson(['-n', OPERATOR_NAMESPACE, 'secret', 'samovar-nats-keys']);
  const signingKey = Buffer.from(data['signing-key'], 'base64').toString();
  const forward = await portForward(OPERATOR_NAMESPACE, 'service/samovar-nats', 4222);
  try {
    const broker = new Broker({ url: `nats://127.0.0.1:${forward.port}`, signingKey });
    const connection = await connectToNats(await broker.accessFor(namespace, 'test'));
    return await use(await connection.jetstreamManager()).finally(() => connection.close());
  } finally {
    forward.stop();
  }
}

export function streamNames(namespace) {
  return withJetStream(namespace, ({ streams }) => streams.names().next());
}
