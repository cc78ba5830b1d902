import type { Attributes } from '@opentelemetry/api';
import type { EtlJob } from '../api/etljob.js';
import { RUN_ANNOTATIONS, type EtlSchedule } from '../api/etlschedule.js';
import { wasReplaced } from '../notices/due.js';

/** Each comes from stored status alone, so it is right after a restart too. */
export const GAUGES = {
  'samovar.operator.leading': 'Whether this operator leads.',
  'samovar.run.age_seconds': 'How long a run has been under way, time spent waiting included.',
  'samovar.run.allowed_seconds': 'The notify.overdueSeconds of a run that is under way.',
  'samovar.run.since_failure_seconds': 'The time since a run failed for good.',
  'samovar.entry.rowset_fill_ratio': "How full a running entry's fullest rowset is.",
  'samovar.schedule.since_success_seconds':
    'The time since its last success, or since it was made.',
  'samovar.schedule.since_miss_seconds': 'The time since it was last found to have missed a tick.',
  'samovar.schedule.suspended': 'Whether spec.suspend is set.',
} as const;

export type Gauge = keyof typeof GAUGES;

/** A value, or a time whose age is the value. */
export type Reading = { gauge: Gauge; labels: Attributes } & (
  { value: number } | { since: string }
);

export function readingsOfJob(job: EtlJob): Reading[] {
  const { metadata, spec, status } = job;
  const schedule = metadata.annotations?.[RUN_ANNOTATIONS.schedule] ?? '';
  const labels = { namespace: metadata.namespace, etljob: metadata.name, schedule };
  if (status.finishedAt) {
    if (!status.failure || wasReplaced(job)) return [];
    const withReason = { ...labels, reason: status.failure.reason };
    return [
      { gauge: 'samovar.run.since_failure_seconds', labels: withReason, since: status.finishedAt },
    ];
  }
  const since = status.conditions?.find(({ type }) => type === 'Reconciling')?.lastTransitionTime;
  if (!since) return [];
  const readings: Reading[] = [{ gauge: 'samovar.run.age_seconds', labels, since }];
  const allowed = spec.notify?.overdueSeconds;
  if (allowed) readings.push({ gauge: 'samovar.run.allowed_seconds', labels, value: allowed });
  for (const { name, job: callers = '', phase, steps } of status.entries ?? []) {
    if (phase !== 'Running' || !steps) continue;
    readings.push({
      gauge: 'samovar.entry.rowset_fill_ratio',
      labels: { ...labels, entry: name, callers },
      value: Math.max(...steps.map(({ outputFill }) => outputFill)) / 100,
    });
  }
  return readings;
}

export function readingsOfSchedule({ metadata, spec, status }: EtlSchedule): Reading[] {
  const labels = { namespace: metadata.namespace, schedule: metadata.name };
  const success = status.lastSuccess?.finishedAt ?? metadata.creationTimestamp;
  const readings: Reading[] = [
    { gauge: 'samovar.schedule.since_success_seconds', labels, since: success },
    { gauge: 'samovar.schedule.suspended', labels, value: spec.suspend ? 1 : 0 },
  ];
  const since = status.lastMissAt;
  if (since) readings.push({ gauge: 'samovar.schedule.since_miss_seconds', labels, since });
  return readings;
}
