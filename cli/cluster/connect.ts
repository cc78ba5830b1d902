import { KubeClient } from '../../operator/kube/client.js';

export interface Cluster {
  client: KubeClient;
  namespace: string;
}

/** Without a namespace, it takes that of the current context, or of the pod that it runs in. */
export async function connect(namespace?: string): Promise<Cluster> {
  const client = await KubeClient.fromEnvironment();
  const context = client.config.getContextObject(client.config.getCurrentContext());
  return { client, namespace: namespace ?? context?.namespace ?? 'default' };
}
