import { once } from 'node:events';
import net from 'node:net';
import { HOST_ADDRESS } from '../../cluster/support/kubectl.js';
import { home, leader } from './containers.js';

const API_PORT = 6443;

/** A connection on which the client has been quiet for this long is taken for a watch. */
const QUIET_MS = 3000;

async function setOperatorEnvironment(...settings) {
  const former = await leader();
  await home.kubectl(['set', 'env', 'deployment/samovar-operator', ...settings]);
  return leader(former);
}

/** Puts a relay between the operator and the API server, until the test ends. */
export async function relayOperator(t) {
  const lines = new Set();
  const server = net.createServer((client) => {
    const line = { client, upstream: net.connect(API_PORT, HOST_ADDRESS), spokeAt: Date.now() };
    lines.add(line);
    client.on('data', () => (line.spokeAt = Date.now())).on('close', () => lines.delete(line));
    client.pipe(line.upstream).pipe(client);
    client.on('error', () => line.upstream.destroy());
    line.upstream.on('error', () => client.destroy());
  });
  await once(server.listen(0, HOST_ADDRESS), 'listening');
  const pod = await setOperatorEnvironment(
    `KUBERNETES_SERVICE_HOST=${HOST_ADDRESS}`,
    `KUBERNETES_SERVICE_PORT=${server.address().port}`,
  );
  const cut = () => lines.forEach(({ client }) => client.resetAndDestroy());
  t.after(async () => {
    await setOperatorEnvironment('KUBERNETES_SERVICE_HOST-', 'KUBERNETES_SERVICE_PORT-');
    server.close();
    cut();
  });
  const silenceWatches = () => {
    const watches = [...lines].filter(({ spokeAt }) => Date.now() - spokeAt > QUIET_MS);
    for (const { upstream, client } of watches) upstream.unpipe(client);
  };
  return { pod, cut, silenceWatches };
}
