import type { BrokerSettings } from '../runner/transport/control/broker.js';
import type { PodTemplate } from './api/pod-template.js';

export interface OperatorSettings {
  /** Its own, which holds the Lease. */
  namespace: string;
  /** Absent to serve the whole cluster. */
  watchedNamespace?: string;
  lease: string;
  /** The names of objects in its own namespace that no run may use. */
  reserved: string[];
  /** The name of the service account of schedules' CronJobs, and of the ClusterRole for it. */
  submitter: { account: string; clusterRole?: string };
  nats: BrokerSettings;
  /** What an EtlJob's `podTemplate` replaces, field by field. */
  podDefaults: PodTemplate;
  startTimeoutSeconds: number;
  /** At once. Infinity for no limit. */
  limits: { runs: number; pods: number };
  port: number;
  /** Whether it serves `/metrics` there. */
  metrics: boolean;
}
