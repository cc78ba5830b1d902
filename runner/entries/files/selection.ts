import { failed } from '../../errors.js';
import type { FileInfo, FileRef } from '../../files/file-ref.js';
import { walk, type TreeEntry } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import type { Entry } from '../../job/entry.js';
import { rowsAsText } from '../../job/result-rows.js';
import { derived, flag, group, list, text, type Setting } from '../../kettle/settings.js';
import { compileJavaRegex } from '../../values/java-regex.js';

/** Whether a whole text matches one expression and not the other. An empty one counts for nothing. */
export function compileMask(include: string, exclude = ''): (text: string) => boolean {
  const [wanted, unwanted] = [include, exclude].map((mask) =>
    mask === '' ? undefined : compileJavaRegex(mask, { whole: true }),
  );
  return (text) => (wanted?.test(text) ?? true) && !unwanted?.test(text);
}

/** What a folder holds, all listed before any of it is changed. */
export async function contentsOf(folder: FileRef, deep: boolean): Promise<TreeEntry[]> {
  if (!deep) return (await folder.list()).map((one) => ({ ...one, relativePath: one.file.name }));
  const found = [];
  for await (const one of walk(folder)) found.push(one);
  return found;
}

/** The file itself, or a folder's files whose names match. Nothing if it is missing. */
export async function filesAt(place: FileRef, mask: string, deep: boolean): Promise<TreeEntry[]> {
  const info = await place.stat();
  if (!info) return [];
  if (info.kind === 'file') return [{ ...info, file: place, relativePath: place.name }];
  const matches = compileMask(mask);
  return (await contentsOf(place, deep)).filter(
    ({ kind, file }) => kind === 'file' && matches(file.name),
  );
}

export async function requireExisting(file: FileRef): Promise<FileInfo> {
  const info = await file.stat();
  if (!info) throw failed(`${file.path} does not exist`);
  return info;
}

export async function requireFolder(folder: FileRef, creates: boolean): Promise<void> {
  const kind = (await folder.stat())?.kind;
  if (kind === 'file') throw failed(`${folder.path} is a file, and not a folder`);
  if (kind === 'folder') return;
  if (!creates) throw failed(`the folder ${folder.path} does not exist`);
  await folder.makeFolder();
}

export interface Lines {
  fromRows: boolean;
  width: number;
  listed: string[][];
}

/** A table of names and masks, which an entry takes from its own list or from the result rows. */
export function lines(...tags: string[]): Setting<Lines> {
  const line = group(Object.fromEntries(tags.map((tag) => [tag, text(tag)])));
  const parts = group({ fromRows: flag('arg_from_previous'), listed: list('fields/field', line) });
  return derived(parts, ({ fromRows, listed }) => ({
    fromRows,
    width: tags.length,
    listed: listed.map((one) => Object.values(one)),
  }));
}

/** With variables expanded. A line whose first text is empty is left out. */
export function linesOf(
  { result, variables }: Entry,
  { fromRows, width, listed }: Lines,
): string[][] {
  const all = fromRows ? rowsAsText(result.rows) : listed;
  const short = all.find((line) => line.length < width);
  if (short) throw failed(`the result rows have ${short.length} fields, and ${width} are needed`);
  return all
    .map((line) => line.slice(0, width).map((one) => variables.expand(one ?? '')))
    .filter(([first]) => first.trim() !== '');
}

export function resultFiles({ result }: Entry): FileRef[] {
  return result.files.map(({ url }) => resolveFile(url, {}));
}

export function dropResultFiles({ result }: Entry, dropped: FileRef[]): void {
  const urls = new Set(dropped.map(({ url }) => url));
  result.files = result.files.filter(({ url }) => !urls.has(url));
}
