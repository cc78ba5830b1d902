import type { LogLevel, LogRecord } from '../../telemetry/log.js';
import type {
  FragmentReport,
  StepMetrics,
  TransformationRequest,
} from '../../transformation/outcome.js';
import type { Plan } from '../../transformation/plan.js';
import type { FromCarrier, ToCarrier } from '../../transport/carrier.js';
import type { NatsLinkSettings } from '../../transport/nats/carrier-context.js';

/** What every fragment of a run is given. */
export interface Work {
  request: TransformationRequest;
  plan: Plan;
  level: LogLevel;
}

/** What a fragment tells its supervisor. */
export type News =
  | { kind: 'log'; record: LogRecord }
  | { kind: 'progress'; fragment: number; metrics: StepMetrics[] }
  | { kind: 'report'; fragment: number; report: FragmentReport };

export type ToProcess = { kind: 'run'; work: Work; link: NatsLinkSettings } | FromCarrier;

export interface ThreadData {
  work: Work;
  fragments: number[];
}

export interface ToThread {
  fragment: number;
  message: FromCarrier;
}

export type FromThread = News | ToCarrier;
