import { OPERATOR_NAMESPACE, restrictedNamespace, variablesOf } from './chart.js';
import { HOST_ADDRESS, kubectl } from './kubectl.js';

const COLLECTOR = { name: 'collector', namespace: OPERATOR_NAMESPACE };

const apply = (object) => kubectl(['apply', '-f', '-'], JSON.stringify(object));

/** Gives chart values with which the operator exports to a Service that leads nowhere yet. */
export async function prepareTelemetry() {
  await restrictedNamespace(OPERATOR_NAMESPACE);
  await apply({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: COLLECTOR,
    spec: { ports: [{ port: 4318 }] },
  });
  const env = variablesOf({
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://${COLLECTOR.name}:4318`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_METRIC_EXPORT_INTERVAL: '10000',
  });
  const telemetry = { env: variablesOf({ OTEL_SERVICE_NAME: 'samovar-test' }) };
  return { operator: { env }, telemetry, metrics: { enabled: true } };
}

/** Leads that Service to a port of this machine, and gives the function that undoes it. */
export async function routeTelemetryTo(port) {
  await apply({
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: { ...COLLECTOR, labels: { 'kubernetes.io/service-name': COLLECTOR.name } },
    addressType: 'IPv4',
    endpoints: [{ addresses: [HOST_ADDRESS] }],
    ports: [{ name: '', port }],
  });
  return () => kubectl(['delete', 'endpointslice', COLLECTOR.name, '-n', OPERATOR_NAMESPACE]);
}
