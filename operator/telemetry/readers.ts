import type { RequestListener } from 'node:http';
import { ValueType } from '@opentelemetry/api';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import { core, metrics, resources } from '@opentelemetry/sdk-node';
import type { SdkSettings } from '../../runner/telemetry/sdk.js';
import { isExported } from '../../runner/telemetry/telemetry.js';
import { GAUGES, type Reading } from './gauges.js';

/** For each counter. The SDK's own limit is too low for hundreds of jobs. */
const MOST_SERIES = 20_000;

const OTLP_EXPORTERS = {
  'http/protobuf': () => import('@opentelemetry/exporter-metrics-otlp-proto'),
  'http/json': () => import('@opentelemetry/exporter-metrics-otlp-http'),
  grpc: () => import('@opentelemetry/exporter-metrics-otlp-grpc'),
};

/**
 * The SDK's observable gauges go on reporting a run that is long gone. So gauges come from a
 * producer, which only readers that are made here can be given.
 */
export async function createReaders(
  read: () => Reading[],
): Promise<{ settings: SdkSettings; serveMetrics: RequestListener }> {
  const metricProducers = [{ collect: () => Promise.resolve(collect(read())) }];
  const prometheus = new PrometheusExporter({
    preventServerStart: true,
    withoutScopeInfo: true,
    withoutTargetInfo: true,
    metricProducers,
  });
  const pushing = isExported('METRICS') ? [await otlpReader(metricProducers)] : [];
  return {
    settings: {
      metricReaders: [prometheus, ...pushing],
      views: [{ instrumentName: 'samovar.*', aggregationCardinalityLimit: MOST_SERIES }],
    },
    serveMetrics: (request, response) => prometheus.getMetricsRequestHandler(request, response),
  };
}

async function otlpReader(metricProducers: metrics.MetricProducer[]) {
  const protocol =
    core.getStringFromEnv('OTEL_EXPORTER_OTLP_METRICS_PROTOCOL') ??
    core.getStringFromEnv('OTEL_EXPORTER_OTLP_PROTOCOL') ??
    'http/protobuf';
  if (!Object.hasOwn(OTLP_EXPORTERS, protocol)) {
    const known = Object.keys(OTLP_EXPORTERS).join(', ');
    throw new Error(`the OTLP protocol cannot be "${protocol}"; use one of ${known}`);
  }
  const { OTLPMetricExporter } = await OTLP_EXPORTERS[protocol as keyof typeof OTLP_EXPORTERS]();
  return new metrics.PeriodicExportingMetricReader({
    exporter: new OTLPMetricExporter(),
    exportIntervalMillis: core.getNumberFromEnv('OTEL_METRIC_EXPORT_INTERVAL'),
    metricProducers,
  });
}

function collect(readings: Reading[]): metrics.CollectionResult {
  const now = Date.now();
  const time = core.millisToHrTime(now);
  const pointOf = (reading: Reading) => ({
    attributes: reading.labels,
    value: 'value' in reading ? reading.value : (now - Date.parse(reading.since)) / 1000,
    startTime: time,
    endTime: time,
  });
  const gauges = Object.entries(GAUGES).map(([name, description]): metrics.GaugeMetricData => ({
    descriptor: { name, description, unit: '', valueType: ValueType.DOUBLE },
    aggregationTemporality: metrics.AggregationTemporality.CUMULATIVE,
    dataPointType: metrics.DataPointType.GAUGE,
    dataPoints: readings.filter(({ gauge }) => gauge === name).map(pointOf),
  }));
  const present = gauges.filter(({ dataPoints }) => dataPoints.length > 0);
  const scopeMetrics = [{ scope: { name: 'samovar' }, metrics: present }];
  return { resourceMetrics: { resource: resources.emptyResource(), scopeMetrics }, errors: [] };
}
