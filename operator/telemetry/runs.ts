import type { Sdk, SpanKey } from '../../runner/telemetry/sdk.js';
import { countRun, telemetry } from '../../runner/telemetry/telemetry.js';
import { ROW_KINDS } from '../../runner/transformation/step-observer.js';
import type { EntryStatus, EtlJobStatus, RunRecord } from '../api/etljob-status.js';
import type { EtlJob } from '../api/etljob.js';
import { RUN_ANNOTATIONS } from '../api/etlschedule.js';

// A span is sent whole once status says that it has ended, so a restart loses no open span.

export interface EndedAttempt {
  id: string;
  pod?: string;
  retries: number;
  startedAt?: string;
  /** Absent for the preparation. */
  entry?: { name: string; type: string; callers?: string };
  phase: EntryStatus['phase'];
  reason?: string;
}

/** Follows a write of an EtlJob's status. */
export function reportChange(job: EtlJob, before: EtlJobStatus, ended: EndedAttempt[]): void {
  const sdk = telemetry();
  if (!sdk) return;
  const { metadata, status } = job;
  const workload = metadata.annotations?.[RUN_ANNOTATIONS.schedule] ?? metadata.name;
  const labels = { namespace: metadata.namespace, workload };
  for (const entry of status.entries ?? []) countRows(sdk, labels, entry, before);
  for (const attempt of ended) traceAttempt(sdk, status.run!, attempt);
  if (!status.finishedAt || status.finishedAt === before.finishedAt) return;
  countRun(labels, status.failure?.reason);
  if (status.run) traceRun(sdk, job, status.run);
}

function countRows(sdk: Sdk, run: object, entry: EntryStatus, { entries }: EtlJobStatus): void {
  const earlier = entries?.find(
    ({ name, job, startedAt }) =>
      name === entry.name && job === entry.job && startedAt === entry.startedAt,
  );
  type Counter = (typeof ROW_KINDS)[number] | 'blockedSeconds';
  const sumOf = (counter: Counter, { steps = [] }: Partial<EntryStatus> = {}) =>
    steps.reduce((sum, step) => sum + (step[counter] ?? 0), 0);
  const growthOf = (counter: Counter) => sumOf(counter, entry) - sumOf(counter, earlier);
  const labels = { ...run, entry: entry.name };
  for (const kind of ROW_KINDS.filter((one) => growthOf(one) > 0)) {
    sdk.meter
      .createCounter('samovar.entry.rows', { description: "Rows, over all of an entry's steps." })
      .add(growthOf(kind), { ...labels, kind });
  }
  if (growthOf('blockedSeconds') <= 0) return;
  const description = "Time that an entry's steps spent waiting for full rowsets.";
  sdk.meter
    .createCounter('samovar.entry.blocked_seconds', { description })
    .add(growthOf('blockedSeconds'), labels);
}

/** A retry by hand comes after the run's span was sent, so it has one of its own, under that. */
function keyOfRun({ id, reopenedAt }: Pick<RunRecord, 'id' | 'reopenedAt'>): SpanKey {
  return { run: id, part: reopenedAt ?? 'run' };
}

function traceAttempt(sdk: Sdk, run: RunRecord, attempt: EndedAttempt): void {
  const { id, entry, startedAt } = attempt;
  sdk.recordAs({ run: run.id, part: id }, keyOfRun(run), {
    name: entry ? `entry ${entry.name}` : 'prepare',
    start: startedAt ? Date.parse(startedAt) : Date.now(),
    end: Date.now(),
    error: attempt.reason,
    attributes: {
      'k8s.pod.name': attempt.pod,
      'samovar.entry.type': entry?.type,
      'samovar.entry.callers': entry?.callers,
      'samovar.entry.phase': attempt.phase,
      'samovar.entry.retries': attempt.retries,
    },
  });
}

function traceRun(sdk: Sdk, { metadata, status }: EtlJob, run: RunRecord): void {
  const parent = run.reopenedAt ? keyOfRun({ id: run.id }) : undefined;
  const schedule = metadata.annotations?.[RUN_ANNOTATIONS.schedule];
  sdk.recordAs(keyOfRun(run), parent, {
    name: `${parent ? 'retry' : 'run'} ${schedule ?? metadata.name}`,
    start: Date.parse(run.reopenedAt ?? status.startedAt!),
    end: Date.now(),
    error: status.failure?.reason,
    attributes: {
      'k8s.namespace.name': metadata.namespace,
      'samovar.etljob': metadata.name,
      'samovar.run.id': run.id,
      'samovar.schedule': schedule,
      'samovar.tick': metadata.annotations?.[RUN_ANNOTATIONS.tick],
      'samovar.commit': status.source?.commit,
    },
  });
}
