import type { EntryAssignment } from '../../../runner/job/assignment.js';
import type { EntryStatus, EtlJobStatus } from '../../api/etljob-status.js';
import { clip, type RowTotals } from './report.js';

const MOST_BYTES = 128 * 1024;

function placeOf({ entry, callers }: EntryAssignment): Pick<EntryStatus, 'name' | 'job'> {
  const job = callers.map((caller) => caller.entry).join(' / ');
  return { name: clip(entry, 256), job: clip(job, 512) || undefined };
}

export function findEntry(status: EtlJobStatus, assignment?: EntryAssignment) {
  if (!assignment) return undefined;
  const { name, job } = placeOf(assignment);
  return status.entries?.find((one) => one.name === name && one.job === job);
}

/** An entry has one item however often it runs, so that a loop keeps status small. */
export function noteEntryStart(
  status: EtlJobStatus,
  assignment: EntryAssignment,
  start: Pick<EntryStatus, 'pod' | 'startedAt'>,
): void {
  const earlier = findEntry(status, assignment);
  const entries = (status.entries ??= []);
  const position = earlier ? entries.indexOf(earlier) : entries.length;
  const { attempts = 0, failures, handledFailures, movedRows, rejectedRows } = earlier ?? {};
  const counts = { attempts: attempts + 1, failures, handledFailures, movedRows, rejectedRows };
  entries[position] = { ...placeOf(assignment), phase: 'Running', ...counts, ...start };
}

/** Adds up the executions that the job goes on from, unlike those that a policy tries again. */
export function noteRound(entry: EntryStatus, hasFailed: boolean, rows?: RowTotals): void {
  if (hasFailed) entry.handledFailures = (entry.handledFailures ?? 0) + 1;
  if (hasFailed || !rows) return;
  entry.movedRows = (entry.movedRows ?? 0) + rows.moved;
  entry.rejectedRows = (entry.rejectedRows ?? 0) + rows.rejected || undefined;
}

/** The failure at which a run is resumed was not handled after all. */
export function forgetResumedFailure(status: EtlJobStatus, assignment?: EntryAssignment): void {
  const entry = findEntry(status, assignment);
  if (entry?.phase !== 'Failed' || !entry.handledFailures) return;
  entry.handledFailures = entry.handledFailures - 1 || undefined;
}

/** Drops the least useful first: the oldest metrics, then log lines, then whole entries. */
export function trimEntries(entries: EntryStatus[]): EntryStatus[] {
  const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value) ?? '');
  let excess = sizeOf(entries) - MOST_BYTES;
  for (const field of ['steps', 'logTail'] as const) {
    for (const entry of entries) {
      if (excess <= 0) return entries;
      excess -= sizeOf(entry[field]);
      entry[field] = undefined;
    }
  }
  return entries.filter((entry) => {
    const isNotable = entry.handledFailures ?? entry.rejectedRows ?? entry.movedRows === 0;
    if (excess <= 0 || entry.phase === 'Running' || isNotable) return true;
    excess -= sizeOf(entry);
    return false;
  });
}
