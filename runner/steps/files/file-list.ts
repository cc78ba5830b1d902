import { failed } from '../../errors.js';
import type { FileInfo, FileRef, FolderEntry } from '../../files/file-ref.js';
import { walk } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { derived, expanded, flag, group, list, type Setting } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import type { Input, Step } from '../../transformation/step.js';
import { compileFormatter } from '../../values/conversion.js';
import { compileJavaRegex } from '../../values/java-regex.js';

/** One line of the "Selected files" table: a file, or a folder with masks for what it holds. */
export interface FileSelector {
  name: string;
  mask?: string;
  excludeMask?: string;
  isRequired?: boolean;
  includesSubfolders?: boolean;
}

/** Kettle stores the table as runs of sibling tags under `<file>`, matched up by position. */
export function fileListSetting(parent = 'file'): Setting<FileSelector[]> {
  const columns = group({
    names: list(`${parent}/name`, expanded('.')),
    masks: list(`${parent}/filemask`, expanded('.')),
    excludeMasks: list(`${parent}/exclude_filemask`, expanded('.')),
    required: list(`${parent}/file_required`, flag('.')),
    subfolders: list(`${parent}/include_subfolders`, flag('.')),
  });
  return derived(columns, ({ names, masks, excludeMasks, required, subfolders }) =>
    names.map((name, index) => ({
      name,
      mask: masks[index],
      excludeMask: excludeMasks[index],
      isRequired: required[index],
      includesSubfolders: subfolders[index],
    })),
  );
}

export interface MissingFile {
  file: FileRef;
  /** False for a folder in which nothing matches. */
  isAbsent: boolean;
}

export interface FileList {
  files: FolderEntry[];
  /** Required ones only. */
  missing: MissingFile[];
}

/** As in Kettle, all that was found so far is sorted by path each time a folder is searched. */
export async function findFiles(
  step: Step,
  selectors: readonly FileSelector[],
  kind: FileInfo['kind'] | 'any' = 'file',
): Promise<FileList> {
  let files: FolderEntry[] = [];
  const missing: MissingFile[] = [];
  for (const selector of selectors.filter(({ name }) => name !== '')) {
    const file = resolveFile(selector.name, step.run.options);
    const info = await file.stat();
    const isFolder = info?.kind === 'folder';
    const found = isFolder ? await search(file, selector, kind) : info ? [{ ...info, file }] : [];
    if (found.length === 0 && selector.isRequired) missing.push({ file, isAbsent: !info });
    files = files.concat(found);
    if (isFolder) files.sort(byPath);
  }
  return { files, missing };
}

async function search(folder: FileRef, selector: FileSelector, kind: FileInfo['kind'] | 'any') {
  const [mask, excludeMask] = [selector.mask, selector.excludeMask].map((pattern) =>
    pattern ? compileJavaRegex(pattern, { whole: true }) : undefined,
  );
  const found: FolderEntry[] = [];
  for await (const entry of selector.includesSubfolders ? walk(folder) : await folder.list()) {
    const { name } = entry.file;
    const matches = (mask?.test(name) ?? true) && !excludeMask?.test(name);
    if (matches && (kind === 'any' || kind === entry.kind)) found.push(entry);
  }
  return found;
}

function byPath({ file: a }: FolderEntry, { file: b }: FolderEntry): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

export function describeMissing({ file, isAbsent }: MissingFile): string {
  return isAbsent
    ? `the required file ${file.path} does not exist`
    : `nothing matches in the required folder ${file.path}`;
}

/** The files of a list in which nothing required may be missing. */
export function requireFiles({ files, missing }: FileList): FolderEntry[] {
  if (missing.length > 0) throw failed(missing.map(describeMissing).join('; '));
  return files;
}

/** A field's text in one row of a batch; empty for null. */
export function textsOf({ layout, columns }: Batch, field: string): (row: number) => string {
  const index = layout.require(field);
  const format = compileFormatter(layout.fields[index]);
  return (row) => format(columns[index].get(row)) ?? '';
}

export interface NamingRow {
  name: string;
  batch: Batch;
  row: number;
}

/** The names that a field holds, each with its row. */
export async function* namesFromField(input: Input, field: string): AsyncGenerator<NamingRow> {
  for await (const batch of input) {
    const nameOf = textsOf(batch, field);
    for (let row = 0; row < batch.length; row++) yield { name: nameOf(row), batch, row };
  }
}
