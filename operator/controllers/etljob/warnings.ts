import type { EtlJobSpec } from '../../api/etljob-spec.js';
import type { EntryStatus, EtlJobStatus } from '../../api/etljob-status.js';
import type { RunWarning } from '../../api/etljob-warnings.js';
import { clip } from './report.js';

const MOST_NAMED = 5;

export interface Warning {
  reason: RunWarning;
  cause: string;
}

/** Each says what is amiss with an entry, if anything is. */
const COMPLAINTS: [RunWarning, (entry: EntryStatus) => string | undefined][] = [
  [
    'FailedEntries',
    ({ handledFailures: count }) => (count ? `failed${timesOf(count)}` : undefined),
  ],
  [
    'RejectedRows',
    ({ rejectedRows: count }) => (count ? `rejected ${count} of its rows` : undefined),
  ],
  ['NoData', ({ movedRows }) => (movedRows === 0 ? 'moved no rows' : undefined)],
];

/** What Kettle forgets of a run once its job has succeeded. */
export function findWarnings(spec: EtlJobSpec, { entries = [], run }: EtlJobStatus): Warning[] {
  const warnings: Warning[] = [];
  for (const [reason, complain] of COMPLAINTS) {
    const culprits = entries.filter((one) => complain(one) && !tolerates(spec, one, reason));
    const causes = culprits.slice(0, MOST_NAMED).map((one) => `"${one.name}" ${complain(one)}`);
    if (culprits.length > MOST_NAMED) causes.push(`and ${culprits.length - MOST_NAMED} more`);
    if (causes.length > 0) warnings.push({ reason, cause: clip(causes.join(', '), 512) });
  }
  if (run?.archiveProblem) {
    const cause = `some of its log was not archived (${run.archiveProblem})`;
    warnings.push({ reason: 'LogNotArchived', cause });
  }
  return warnings;
}

function tolerates({ entries = [] }: EtlJobSpec, { name, job }: EntryStatus, reason: RunWarning) {
  const covers = (other: string) =>
    other === name || ` / ${job ?? ''} / `.includes(` / ${other} / `);
  return entries.some(
    (one) => one.tolerate?.some((tolerated) => tolerated === reason) && covers(one.name),
  );
}

function timesOf(count: number): string {
  return count > 1 ? ` ${count} times` : '';
}
