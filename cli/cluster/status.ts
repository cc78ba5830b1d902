import { elapsed } from '../../operator/api/elapsed.js';
import type { EntryStatus } from '../../operator/api/etljob-status.js';
import type { EtlJob } from '../../operator/api/etljob.js';
import { formatMetricsTable } from '../metrics-table.js';
import { formatTable, visible } from '../table.js';
import { NamedJob } from './named-job.js';

export async function showStatus(name: string, namespace?: string): Promise<void> {
  const job = await (await NamedJob.open(name, namespace)).read();
  console.log(formatStatus(job, Date.now()));
}

function formatStatus(job: EtlJob, now: number): string {
  const { entries = [], variables = {}, failure } = job.status;
  const sections = [
    formatTable(overview(job, now), 'left'),
    entries.length > 0 && formatEntries(entries, now),
    ...entries.map(({ name, steps = [] }) => {
      const metrics = steps.map((step) => ({ ...step, step: step.name }));
      return metrics.length > 0 && formatMetricsTable(`Steps of ${name}`, metrics);
    }),
    Object.keys(variables).length > 0 &&
      formatTable([['Variable', 'value'], ...Object.entries(variables)], 'left'),
    failure?.logTail &&
      [`The last lines of ${failure.pod}:`, ...failure.logTail.split('\n').map(visible)].join('\n'),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function overview({ metadata, spec, status }: EtlJob, now: number): string[][] {
  const { phase = 'Pending', message, source, startedAt, finishedAt } = status;
  const isStale = status.observedGeneration !== metadata.generation;
  const rows = {
    EtlJob: `${metadata.namespace}/${metadata.name}`,
    File: spec.file,
    Phase: phase + (isStale ? ' (the operator has not yet seen the present spec)' : ''),
    Message: message,
    Run: status.runNumber?.toString(),
    Retries: status.retries?.toString(),
    Commit: source?.commit,
    Started: startedAt,
    Time: startedAt && elapsed(startedAt, finishedAt, now),
    Log: status.logArchive,
  };
  return Object.entries(rows).flatMap(([label, value]) => (value ? [[label, value]] : []));
}

function formatEntries(entries: EntryStatus[], now: number): string {
  const rows = entries.map(
    ({ job, name, phase, attempts, startedAt, finishedAt, pod, message }) => [
      job ? `${job} / ${name}` : name,
      phase,
      String(attempts),
      elapsed(startedAt, finishedAt, now),
      pod,
      message ?? '',
    ],
  );
  return formatTable([['Entry', 'phase', 'attempts', 'time', 'pod', ''], ...rows], 'left');
}
