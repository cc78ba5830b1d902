import type { Sdk, SdkSettings } from './sdk.js';

// All that the engine imports. OpenTelemetry itself loads only once a process starts it.

let running: Sdk | undefined;

/** Absent while telemetry is off. */
export function telemetry(): Sdk | undefined {
  return running;
}

/** The SDK's own default is a collector on localhost; here a signal must be asked for. */
export function isExported(signal: 'TRACES' | 'METRICS', env = process.env): boolean {
  const exporter = env[`OTEL_${signal}_EXPORTER`];
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || exporter === 'none') return false;
  const endpoints = [env.OTEL_EXPORTER_OTLP_ENDPOINT, env[`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`]];
  return [exporter, ...endpoints].some(Boolean);
}

/** Does all that a process or thread is for, and then sends what is left to send. */
export async function withTelemetry<T>(work: () => Promise<T>, settings?: SdkSettings): Promise<T> {
  if (!isExported('TRACES') && !isExported('METRICS') && !settings?.metricReaders) return work();
  const { Sdk } = await import('./sdk.js');
  const sdk = (running = new Sdk(settings));
  try {
    return await sdk.under(process.env.TRACEPARENT, work);
  } finally {
    running = undefined;
    await sdk.shutdown();
  }
}

export interface SpanFacts {
  name: string;
  /** Names and numbers only. Causes, paths and variables may hold a secret or a row. */
  attributes?: Record<string, string | number | undefined>;
}

export function inSpan<T extends { failure?: { code: string } }>(
  facts: SpanFacts,
  work: () => Promise<T>,
): Promise<T> {
  return running ? running.inSpan(facts, work) : work();
}

/** Carries on the trace of another thread, process or pod. */
export function underSpan<T>(traceparent: string | undefined, work: () => T): T {
  return running ? running.under(traceparent, work) : work();
}

/** `reason` is why it failed, as one word. */
export function countRun(labels: Record<string, string>, reason?: string): void {
  running?.meter
    .createCounter('samovar.runs', { description: 'Runs that have ended.' })
    .add(1, { ...labels, outcome: reason ? 'Failed' : 'Succeeded', reason: reason ?? '' });
}
