import fs from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { attempt, systemCode } from './file-errors.js';
import type { FileRef, FolderEntry, WriteOptions } from './file-ref.js';

export function readWholeFile(file: FileRef): Promise<Buffer> {
  return attempt('read', file.path, async () => buffer(await file.read()));
}

/** Writes and commits. If the content fails halfway, a file that it would replace is untouched. */
export async function writeWholeFile(
  file: FileRef,
  content: Uint8Array | AsyncIterable<Uint8Array>,
  options?: WriteOptions,
): Promise<void> {
  // A stream may fail while the file is being opened; reading it then throws that failure.
  if (content instanceof Readable) content.on('error', () => undefined);
  const writer = await file.write(options);
  try {
    const chunks = content instanceof Uint8Array ? [content] : content;
    for await (const chunk of chunks) await writer.write(chunk);
    await writer.commit();
  } finally {
    await writer.discard();
  }
}

/** Copies one file, and replaces what is there. */
export async function copyFile(from: FileRef, to: FileRef, options?: WriteOptions): Promise<void> {
  const content = await from.read();
  try {
    await attempt('copy', from.path, () => writeWholeFile(to, content, options));
  } finally {
    content.destroy();
  }
}

/** Moves a file or a whole folder, and replaces a file that is there. */
export async function moveFile(
  from: FileRef,
  to: FileRef,
  options: Pick<WriteOptions, 'createFolder'> = {},
): Promise<void> {
  if (from.url === to.url) return;
  await attempt('move', `${from.path} to ${to.path}`, async () => {
    if (to.url.startsWith(`${from.url}/`)) throw new Error('that is inside itself');
    if (options.createFolder && to.localPath) await to.parent().makeFolder();
    if (await rename(from, to)) return;
    if ((await from.stat())?.kind === 'folder') {
      await to.makeFolder();
      for (const { file } of await from.list()) await moveFile(file, to.child(file.name));
    } else {
      await copyFile(from, to);
    }
    await from.delete();
  });
}

/** False if the two are not on one local device. */
async function rename(from: FileRef, to: FileRef): Promise<boolean> {
  if (!from.localPath || !to.localPath) return false;
  try {
    await fs.rename(from.localPath, to.localPath);
    return true;
  } catch (error) {
    if (systemCode(error) === 'EXDEV') return false;
    throw error;
  }
}

/** Whether another program keeps the file from being renamed, as happens only on Windows. */
export async function isLocked({ localPath }: FileRef): Promise<boolean> {
  if (!localPath) return false;
  return fs.rename(localPath, localPath).then(
    () => false,
    (error: unknown) => systemCode(error) === 'EBUSY',
  );
}

export interface TreeEntry extends FolderEntry {
  /** From the folder that is walked, with `/` between parts. */
  relativePath: string;
}

/** All below a folder, by name, each folder before what it holds. */
export async function* walk(folder: FileRef, prefix = ''): AsyncGenerator<TreeEntry> {
  for (const entry of await folder.list()) {
    const relativePath = prefix + entry.file.name;
    yield { ...entry, relativePath };
    if (entry.kind === 'folder') yield* walk(entry.file, `${relativePath}/`);
  }
}
