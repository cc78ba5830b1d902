import { failed } from '../errors.js';
import type { StoredRows } from '../rows/stored-rows.js';
import type { ResultFile } from '../transformation/outcome.js';
import type { OpenResult } from './entry.js';
import type { Parcel, Result } from './result.js';

export function openResult(result: Result): OpenResult {
  return {
    ...result,
    counts: { ...result.counts },
    rows: result.rows.flatMap(contentOf),
    files: distinctFiles(result.files.flatMap(contentOf)),
  };
}

/** Rows and files that are as they came keep their parcels, so a driver stores them only once. */
export function packResult(open: OpenResult, id: number, previous?: Result): Result {
  const files = distinctFiles(open.files);
  return {
    ...open,
    rows: pack(`${id}-rows`, open.rows, countRows(open.rows), previous?.rows),
    files: pack(`${id}-files`, files, files.length, previous?.files),
  };
}

export function countRows(rows: readonly StoredRows[]): number {
  return rows.reduce((sum, part) => sum + part.rows.length, 0);
}

function pack<T>(id: string, content: readonly T[], count: number, earlier: Parcel<T>[] = []) {
  if (count === 0) return [];
  const before = earlier.length === 1 ? earlier[0].content : undefined;
  const isSame = before?.length === content.length && before.every((one, i) => one === content[i]);
  return isSame ? earlier : [{ id, count, content }];
}

function contentOf<T>({ id, content }: Parcel<T>): readonly T[] {
  if (!content) throw failed(`the result ${id} of an earlier entry is missing`);
  return content;
}

function distinctFiles(files: readonly ResultFile[]): ResultFile[] {
  return [...new Map(files.map((file) => [file.url, file])).values()];
}
