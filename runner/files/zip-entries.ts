import { PassThrough, pipeline, type Readable } from 'node:stream';
import yauzl from 'yauzl';
import { fileFailure } from './file-errors.js';
import type { FileRef } from './file-ref.js';

class RangeReader extends yauzl.RandomAccessReader {
  readonly #file: FileRef;

  constructor(file: FileRef) {
    super();
    this.#file = file;
  }

  override _readStreamForRange(start: number, end: number): Readable {
    const range = new PassThrough();
    this.#file.read({ start, end }).then(
      (bytes) => pipeline(bytes, range, () => {}),
      (error: Error) => range.destroy(error),
    );
    return range;
  }
}

export async function openZip(file: FileRef, options?: yauzl.Options): Promise<yauzl.ZipFile> {
  const info = await file.stat();
  if (!info) throw new Error('no such file');
  return yauzl.fromRandomAccessReaderPromise(new RangeReader(file), info.size, options);
}

/** For each file in a Zip archive, a function that opens it. macOS's own side files are left out. */
export async function* zipEntries(file: FileRef): AsyncGenerator<() => Promise<Readable>> {
  try {
    const archive = await openZip(file);
    for await (const entry of archive.eachEntry()) {
      if (entry.fileName.endsWith('/') || entry.fileName.startsWith('__MACOSX/')) continue;
      yield () => archive.openReadStreamPromise(entry);
    }
  } catch (error) {
    throw fileFailure('unzip', file.path, error);
  }
}

export interface ZipMember {
  /** Once it is unpacked. */
  size: number;
  open(): Promise<Readable>;
}

/** The files of a Zip archive by name, to be opened in any order. */
export async function zipMembers(file: FileRef, size: number): Promise<Map<string, ZipMember>> {
  const options = { autoClose: false };
  const archive = await yauzl.fromRandomAccessReaderPromise(new RangeReader(file), size, options);
  const members = new Map<string, ZipMember>();
  for await (const entry of archive.eachEntry()) {
    const open = () => archive.openReadStreamPromise(entry);
    if (!entry.fileName.endsWith('/'))
      members.set(entry.fileName, { size: entry.uncompressedSize, open });
  }
  return members;
}
