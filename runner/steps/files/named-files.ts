import { failed } from '../../errors.js';
import type { FileRef } from '../../files/file-ref.js';
import { resolveFile } from '../../files/resolve.js';
import type { Batch } from '../../rows/batch.js';
import type { Step } from '../../transformation/step.js';
import { textsOf } from './file-list.js';

/** The file that a field names in one row of a batch. */
export function filesOf(step: Step, batch: Batch, field: string): (row: number) => FileRef {
  const nameOf = textsOf(batch, field);
  return (row) => {
    if (nameOf(row) === '') throw failed('the file name is empty', { field });
    return resolveFile(nameOf(row), step.run.options);
  };
}

/** Whether the file exists. A folder of that name is an error. */
export async function fileExists(file: FileRef): Promise<boolean> {
  const info = await file.stat();
  if (info?.kind === 'folder') throw failed(`${file.path} is a folder, not a file`);
  return info !== undefined;
}

export async function requireFile(file: FileRef): Promise<FileRef> {
  if (!(await fileExists(file))) throw failed(`the file ${file.path} does not exist`);
  return file;
}
