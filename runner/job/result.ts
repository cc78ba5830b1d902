import type { StoredRows } from '../rows/stored-rows.js';
import type { ResultFile } from '../transformation/outcome.js';

/**
 * Result rows or files. The machine never looks inside, so a driver may store `content` under `id`
 * and leave it out, as long as it is back in the assignment that `runEntry` gets.
 */
export interface Parcel<T> {
  /** Unique in the run. A parcel never changes. */
  id: string;
  /** Of rows, or of files. */
  count: number;
  content?: readonly T[];
}

const COUNTS = [
  ...['input', 'output', 'read', 'written', 'updated', 'rejected', 'deleted'],
  'filesRetrieved',
] as const;

/** Kettle's line counts. One that is absent is zero. */
export type Counts = Partial<Record<(typeof COUNTS)[number], number>>;

export interface Verdict {
  success: boolean;
  errors: number;
  /** Of the last shell script. */
  exitStatus: number;
  /** How many hops had been followed when the last transformation or job began. */
  entryNumber: number;
  counts: Counts;
}

/** What one entry passes to the next. */
export interface Result extends Verdict {
  rows: Parcel<StoredRows>[];
  files: Parcel<ResultFile>[];
}

export function emptyResult(): Result {
  const verdict = { success: false, errors: 0, exitStatus: 0, entryNumber: 0, counts: {} };
  return { ...verdict, rows: [], files: [] };
}

export function rowCount({ rows }: Result): number {
  return rows.reduce((sum, parcel) => sum + parcel.count, 0);
}

/** Adds the result of a parallel branch to that of the entry that began it. */
export function addResults(own: Result, added: Result): Result {
  const counts = { ...own.counts };
  for (const name of COUNTS) {
    if (added.counts[name]) counts[name] = (counts[name] ?? 0) + added.counts[name];
  }
  const files = new Map([...own.files, ...added.files].map((parcel) => [parcel.id, parcel]));
  const rows = [...own.rows, ...added.rows];
  return { ...own, errors: own.errors + added.errors, counts, rows, files: [...files.values()] };
}

/** The result of a JOB entry, from those with which its sub-job began and ended. */
export function resultOfSubJob(began: Result, ended: Result): Result {
  const sum = addResults({ ...began, errors: 0, counts: {} }, ended);
  const errors = sum.errors + (ended.success ? 0 : 1);
  const rows = rowCount(ended) > 0 ? ended.rows : began.rows;
  return { ...sum, rows, errors, success: errors === 0 };
}

export function withErrors(result: Result): Result {
  return { ...result, success: false, errors: Math.max(1, result.errors) };
}

export function sameResult(a: Result, b: Result): boolean {
  const outline = ({ success, errors, exitStatus, counts, rows, files }: Result) => {
    const ids = [...rows, ...files].map((parcel) => parcel.id);
    return JSON.stringify([success, errors, exitStatus, counts, ids]);
  };
  return outline(a) === outline(b);
}
