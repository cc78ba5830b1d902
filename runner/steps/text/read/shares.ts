import { failed } from '../../../errors.js';
import { readChunks } from '../../../files/compression.js';
import type { ByteRange, FileRef } from '../../../files/file-ref.js';
import { findCharset } from '../../../values/charsets.js';
import { CR, LF } from './records.js';

export interface Share extends ByteRange {
  start: number;
}

interface Copy {
  number: number;
  count: number;
}

export async function sizeOf(file: FileRef): Promise<number> {
  const info = await file.stat();
  if (!info) throw failed(`cannot read ${file.path}: no such file or directory`);
  return info.size;
}

/** For each file, the whole lines that one of several copies reads, if any. */
export async function shareFiles(
  files: readonly FileRef[],
  copy: Copy,
  encoding: string,
): Promise<(Share | undefined)[]> {
  const sizes: number[] = [];
  for (const file of files) sizes.push(await sizeOf(file));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const boundary = (number: number) => Math.round((total * number) / copy.count);
  const shares: (Share | undefined)[] = [];
  let offset = 0;
  for (const [index, file] of files.entries()) {
    const align = (at: number) => lineStartFrom(file, sizes[index], at - offset, encoding);
    const start = await align(boundary(copy.number));
    const end = await align(boundary(copy.number + 1));
    shares.push(start < end ? { start, end } : undefined);
    offset += sizes[index];
  }
  return shares;
}

async function lineStartFrom(file: FileRef, size: number, from: number, encoding: string) {
  if (from <= 0) return 0;
  if (from >= size || (await hasWideCharacters(file, encoding))) return size;
  let at = from - 1;
  let hasPassedEnd = false;
  for await (const chunk of readChunks(file, { start: at })) {
    for (const byte of chunk) {
      const isLineEnd = byte === LF || byte === CR;
      if (hasPassedEnd && !isLineEnd) return at;
      hasPassedEnd ||= isLineEnd;
      at++;
    }
  }
  return size;
}

/** In UTF-16 and UTF-32 a single byte says nothing, so such a file goes whole to one copy. */
async function hasWideCharacters(file: FileRef, encoding: string): Promise<boolean> {
  if (findCharset(encoding).encode('\n').length > 1) return true;
  for await (const [first] of readChunks(file, { end: 1 })) return first >= 0xfe || first === 0;
  return false;
}
