import { generateServerKeys } from '../runner/transport/control/accounts.js';
import { KubeClient } from './kube/client.js';
import { SECRETS, type Secret } from './kube/secrets.js';

/** Makes the keys of the chart's NATS server, which Helm cannot. False if they exist already. */
export async function createNatsKeys(namespace: string, name: string): Promise<boolean> {
  const client = await KubeClient.fromEnvironment();
  const { signingKey, credentials, serverConfig } = await generateServerKeys();
  const created = await client.collection<Secret>(SECRETS, namespace).create({
    metadata: { name, labels: { 'app.kubernetes.io/name': 'samovar' } },
    immutable: true,
    stringData: { 'signing-key': signingKey, credentials, 'server.conf': serverConfig },
  });
  return created !== undefined;
}
