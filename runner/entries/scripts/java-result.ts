import path from 'node:path';
import type { OpenResult } from '../../job/entry.js';
import type { Counts } from '../../job/result.js';
import { Batch } from '../../rows/batch.js';
import { restoreRows, storeRows, type StoredRows } from '../../rows/stored-rows.js';
import { fromJava, toJavaRow } from '../../scripting/java/cells.js';
import { List } from '../../scripting/java/lists.js';
import { JavaMap } from '../../scripting/java/maps.js';
import { RowMeta, RowMetaAndData } from '../../scripting/java/rows.js';
import { intOf } from '../../scripting/java/values.js';

/** Stands for Kettle's ResultFile, and for the FileObject and FileName inside it. */
export class JavaResultFile {
  readonly #url: string;

  constructor(url: string) {
    this.#url = url;
  }

  getFile(): this {
    return this;
  }

  getName(): this {
    return this;
  }

  getBaseName(): string {
    return path.posix.basename(this.#url);
  }

  getPath(): string {
    return this.#url.replace(/^file:\/\//, '');
  }

  toString(): string {
    return this.#url;
  }
}

function javaRowsOf(stored: StoredRows): RowMetaAndData[] {
  const batch = restoreRows(stored);
  const meta = new RowMeta(batch.layout);
  return batch.rows().map((row) => new RowMetaAndData(meta, toJavaRow(row, batch.layout)));
}

/** Neighbours with one RowMeta are stored together. */
function storedRowsOf(rows: RowMetaAndData[]): StoredRows[] {
  const runs: RowMetaAndData[][] = [];
  for (const row of rows) {
    if (runs.at(-1)?.[0].getRowMeta() === row.getRowMeta()) runs.at(-1)?.push(row);
    else runs.push([row]);
  }
  return runs.map((run) => {
    const { layout } = run[0].getRowMeta();
    const cells = run.map((row) =>
      layout.fields.map((field, i) => fromJava(row.getData()[i], field)),
    );
    return storeRows(Batch.fromRows(layout, cells));
  });
}

/** Kettle's Result. */
export class JavaResult {
  readonly #result: OpenResult;
  #rows?: List;

  constructor(result: OpenResult) {
    this.#result = result;
  }

  #count(kind: keyof Counts): bigint {
    return BigInt(this.#result.counts[kind] ?? 0);
  }

  /** Keeps what the script did to the list of rows. */
  saveRows(): void {
    if (this.#rows) this.#result.rows = storedRowsOf(this.#rows.elements as RowMetaAndData[]);
  }

  getRows(): List {
    return (this.#rows ??= new List(this.#result.rows.flatMap(javaRowsOf)));
  }

  setRows(rows: List | null): void {
    this.#rows = rows ?? new List();
  }

  getResultFilesList(): List {
    return new List(this.#result.files.map(({ url }) => new JavaResultFile(url)));
  }

  getResultFiles(): JavaMap {
    const files = new JavaMap();
    for (const { url } of this.#result.files) files.put(url, new JavaResultFile(url));
    return files;
  }

  getResult(): boolean {
    return this.#result.success;
  }

  setResult(success: boolean): void {
    this.#result.success = success;
  }

  getNrErrors(): bigint {
    return BigInt(this.#result.errors);
  }

  setNrErrors(count: unknown): void {
    this.#result.errors = intOf(count);
  }

  getExitStatus(): number {
    return this.#result.exitStatus;
  }

  setExitStatus(status: unknown): void {
    this.#result.exitStatus = intOf(status);
  }

  getEntryNr(): bigint {
    return BigInt(this.#result.entryNumber);
  }

  getNrLinesInput(): bigint {
    return this.#count('input');
  }

  getNrLinesOutput(): bigint {
    return this.#count('output');
  }

  getNrLinesRead(): bigint {
    return this.#count('read');
  }

  getNrLinesWritten(): bigint {
    return this.#count('written');
  }

  getNrLinesUpdated(): bigint {
    return this.#count('updated');
  }

  getNrLinesRejected(): bigint {
    return this.#count('rejected');
  }

  getNrLinesDeleted(): bigint {
    return this.#count('deleted');
  }

  getNrFilesRetrieved(): bigint {
    return this.#count('filesRetrieved');
  }
}
