import { failed } from '../../errors.js';
import type { FileInfo, FileRef, FolderEntry } from '../../files/file-ref.js';
import { readWholeFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { LIMITS } from '../../limits.js';
import { Batch, type Row } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import type { Step } from '../../transformation/step.js';
import { namesFromField } from './file-list.js';

export interface FileSource {
  file: FileRef;
  /** Absent if a field named a file that does not exist. */
  info?: FileInfo;
  /** The input row that named the file; empty for a file from the step's own list. */
  leading: Row;
  origin?: { batch: Batch; row: number };
}

/** The files that a field names, or with no field those of the step's own list. */
export async function* fileSources(
  step: Step,
  listed: readonly FolderEntry[],
  field: string | undefined,
): AsyncGenerator<FileSource> {
  if (field === undefined) {
    yield* listed.map((info) => ({ file: info.file, info, leading: [] }));
    return;
  }
  for await (const { name, batch, row } of namesFromField(step.input, field)) {
    const file = resolveFile(name, step.run.options);
    yield { file, info: await file.stat(), leading: batch.row(row), origin: { batch, row } };
  }
}

/** For steps that must hold a whole file in memory. */
export function loadFile({ file, info }: Pick<FileSource, 'file' | 'info'>): Promise<Buffer> {
  if (info && info.size > LIMITS.wholeFileBytes) {
    throw failed(
      `${file.path} passes the limit of ${LIMITS.wholeFileBytes} bytes for a whole file`,
    );
  }
  return readWholeFile(file);
}

/** The whole work of a step that acts on each row in turn. A row for which `act` throws is rejected. */
export async function actOnRows(
  step: Step,
  errorCode: string,
  bind: (batch: Batch) => (row: number) => Promise<Row | void>,
  extend: (batch: Batch, added: Row[]) => Batch = (batch) => batch,
): Promise<void> {
  for await (const batch of step.input) {
    const act = bind(batch);
    const kept: number[] = [];
    const added: Row[] = [];
    for (let row = 0; row < batch.length; row++) {
      step.run.signal.throwIfAborted();
      try {
        added.push((await act(row)) ?? []);
        kept.push(row);
      } catch (error) {
        step.reject(batch, row, error, { code: errorCode });
      }
    }
    await step.output.send(extend(batch.take(kept), added));
  }
}

/** Like `actOnRows`, for a step whose `fields` end with the values that each row's work gives. */
export async function addToRows(
  step: Step,
  errorCode: string,
  bind: (batch: Batch) => (row: number) => Promise<Row>,
): Promise<void> {
  const layout = await step.outputLayout();
  const added = new Layout(layout.fields.slice((await step.input.layout()).size));
  await actOnRows(step, errorCode, bind, (batch, rows) =>
    batch.extend(layout, Batch.fromRows(added, rows).columns),
  );
}
