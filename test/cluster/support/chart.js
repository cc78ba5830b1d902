import { helm, kubectl } from './kubectl.js';

export const OPERATOR_NAMESPACE = 'samovar-test';

function imageValues(image) {
  const [, repository, tag] = /^(.+):([^:/]+)$/.exec(image);
  return { repository, tag, pullPolicy: image.startsWith('localhost/') ? 'Never' : 'IfNotPresent' };
}

/** Makes a namespace in which Kubernetes refuses any pod below the `restricted` level. */
export function restrictedNamespace(name) {
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
  return kubectl(['apply', '-f', '-'], JSON.stringify(namespace));
}

/** Installs or upgrades the chart, and waits until only pods with these values are left. */
export async function installChart(values = {}) {
  const { SAMOVAR_TEST_IMAGE, SAMOVAR_TEST_NATS_IMAGE, SAMOVAR_TEST_BUILD = '' } = process.env;
  const natsImage = SAMOVAR_TEST_NATS_IMAGE && { image: imageValues(SAMOVAR_TEST_NATS_IMAGE) };
  const all = {
    image: imageValues(SAMOVAR_TEST_IMAGE),
    runner: { resources: { requests: { cpu: '10m', memory: '64Mi' } } },
    ...values,
    // A new build under the same tag must replace the operator's pod.
    operator: { podAnnotations: { build: SAMOVAR_TEST_BUILD }, ...values.operator },
    nats: { ...natsImage, persistence: { enabled: false }, ...values.nats },
  };
  await restrictedNamespace(OPERATOR_NAMESPACE);
  const release = ['samovar', 'charts/samovar', '-n', OPERATOR_NAMESPACE];
  await helm(['upgrade', '--install', ...release, '--wait', '-f', '-'], JSON.stringify(all));
  // Helm installs CRDs, and never upgrades them.
  await kubectl(['apply', '--server-side', '--force-conflicts', '-f', 'charts/samovar/crds']);
}

/** The `env` of a pod. */
export function variablesOf(values) {
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}
