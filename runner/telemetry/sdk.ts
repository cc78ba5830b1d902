import { createHash } from 'node:crypto';
import { context, metrics, ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import type { Context, Span } from '@opentelemetry/api';
import { core, NodeSDK, resources, tracing } from '@opentelemetry/sdk-node';
import type { NodeSDKConfiguration } from '@opentelemetry/sdk-node';
import { messageOf, toFailure } from '../errors.js';
import { isExported, type SpanFacts } from './telemetry.js';

export type SdkSettings = Partial<Pick<NodeSDKConfiguration, 'metricReaders' | 'views'>>;

/** A span of a run on the cluster. Its ids are hashes of these, so any process can work them out. */
export interface SpanKey {
  run: string;
  part: string;
}

export interface PastSpan extends SpanFacts {
  start: number;
  end: number;
  /** The kind of failure, as one word. */
  error?: string;
}

const NAME = 'samovar';

export class Sdk {
  readonly #sdk: NodeSDK;
  #nextKey?: SpanKey;

  constructor(settings?: SdkSettings) {
    const random = new tracing.RandomIdGenerator();
    this.#sdk = new NodeSDK({
      resource: resources
        .defaultResource()
        .merge(resources.resourceFromAttributes({ 'service.name': NAME })),
      // Not the process detector: it reports the command line, which may hold a password.
      resourceDetectors: [
        resources.serviceInstanceIdDetector,
        resources.hostDetector,
        resources.envDetector,
      ],
      idGenerator: {
        generateTraceId: () =>
          this.#nextKey ? traceIdOf(this.#nextKey) : random.generateTraceId(),
        generateSpanId: () => (this.#nextKey ? spanIdOf(this.#nextKey) : random.generateSpanId()),
      },
      logRecordProcessors: [],
      spanProcessors: isExported('TRACES') ? undefined : [],
      metricReaders: isExported('METRICS') ? undefined : [],
      ...settings,
    });
    this.#sdk.start();
  }

  get meter() {
    return metrics.getMeter(NAME);
  }

  /** Of the span that the caller works in. */
  get traceparent(): string | undefined {
    return traceparentOf(trace.getActiveSpan());
  }

  /** The span is started only to learn what the sampler makes of its trace, and is never sent. */
  traceparentFor(key: SpanKey): string | undefined {
    return traceparentOf(this.#start({ name: key.part }, ROOT_CONTEXT, key));
  }

  under<T>(traceparent: string | undefined, work: () => T): T {
    const parent = core.parseTraceParent(traceparent ?? '');
    if (!parent) return work();
    return context.with(trace.setSpanContext(ROOT_CONTEXT, { ...parent, isRemote: true }), work);
  }

  async inSpan<T extends { failure?: { code: string } }>(facts: SpanFacts, work: () => Promise<T>) {
    const span = this.#start(facts, context.active());
    try {
      const outcome = await context.with(trace.setSpan(context.active(), span), work);
      end(span, outcome.failure?.code);
      return outcome;
    } catch (error) {
      end(span, toFailure(error).code);
      throw error;
    }
  }

  /** Sends a span that has ended, as a child of the one that the caller works in. */
  record(past: PastSpan): void {
    end(this.#start(past, context.active()), past.error, past.end);
  }

  recordAs(key: SpanKey, parent: SpanKey | undefined, past: PastSpan): void {
    this.under(parent && this.traceparentFor(parent), () => {
      end(this.#start(past, parent ? context.active() : ROOT_CONTEXT, key), past.error, past.end);
    });
  }

  /** A collector that is down must not fail a run. */
  async shutdown(): Promise<void> {
    await this.#sdk.shutdown().catch((error: unknown) => {
      console.error(`samovar: some telemetry was not sent: ${messageOf(error)}`);
    });
  }

  #start(facts: SpanFacts & { start?: number }, parent: Context, key?: SpanKey): Span {
    const options = { attributes: facts.attributes, startTime: facts.start };
    this.#nextKey = key;
    const span = trace.getTracer(NAME).startSpan(facts.name, options, parent);
    this.#nextKey = undefined;
    return span;
  }
}

function end(span: Span, error?: string, time?: number): void {
  if (error) span.setAttribute('error.type', error).setStatus({ code: SpanStatusCode.ERROR });
  span.end(time);
}

function traceparentOf(span?: Span): string | undefined {
  if (!span) return undefined;
  const { traceId, spanId, traceFlags } = span.spanContext();
  return `00-${traceId}-${spanId}-0${traceFlags & 1}`;
}

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
const traceIdOf = ({ run }: SpanKey) => sha256(run).slice(0, 32);
const spanIdOf = ({ run, part }: SpanKey) => sha256(`${run}/${part}`).slice(0, 16);
