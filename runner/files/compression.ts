import { PassThrough, pipeline, type Readable, type Writable } from 'node:stream';
import { promisify } from 'node:util';
import { attempt, fileFailure } from './file-errors.js';
import type { ByteRange, FileRef, FileWriter } from './file-ref.js';

export type Compression = 'None' | 'GZip' | 'Zip';

const UNPACKED_CHUNK_BYTES = 256 * 1024;

/** The chunks of a file, with an error that names it if reading breaks off. */
export function readChunks(file: FileRef, range?: ByteRange): AsyncGenerator<Buffer> {
  return chunksOf(file, () => file.read(range));
}

/** What a file holds once it is unpacked: one content, or one for each file in a Zip archive. */
export async function* readContents(
  file: FileRef,
  compression: Compression,
): AsyncGenerator<AsyncIterable<Buffer>> {
  if (compression === 'None') yield readChunks(file);
  else if (compression === 'GZip') yield chunksOf(file, () => gunzip(file));
  else {
    const { zipEntries } = await import('./zip-entries.js');
    for await (const open of zipEntries(file)) yield chunksOf(file, open);
  }
}

async function gunzip(file: FileRef): Promise<Readable> {
  const { createGunzip } = await import('node:zlib');
  return pipeline(await file.read(), createGunzip({ chunkSize: UNPACKED_CHUNK_BYTES }), () => {});
}

async function* chunksOf(file: FileRef, open: () => Promise<Readable>): AsyncGenerator<Buffer> {
  try {
    yield* await open();
  } catch (error) {
    throw fileFailure('read', file.path, error);
  }
}

interface Packer {
  input: Writable;
  output: Readable;
}

async function createPacker(compression: Compression, entryName: string): Promise<Packer> {
  if (compression === 'GZip') {
    const gzip = (await import('node:zlib')).createGzip();
    return { input: gzip, output: gzip };
  }
  const archive = new (await import('yazl')).ZipFile();
  const input = new PassThrough();
  archive.addReadStream(input, entryName);
  archive.end();
  return { input, output: archive.outputStream as Readable };
}

/** A writer that packs what it is given. A Zip archive gets one entry, called `entryName`. */
export async function compressing(
  writer: FileWriter,
  compression: Compression,
  entryName: string,
): Promise<FileWriter> {
  if (compression === 'None') return writer;
  const { input, output } = await createPacker(compression, entryName);
  const drained = (async () => {
    for await (const chunk of output) await writer.write(chunk as Buffer);
  })();
  drained.catch(() => {});
  const feed = promisify<Buffer, void>((bytes, done) => input.write(bytes, done as () => void));
  const end = async () => {
    if (!input.writableEnded) input.end();
    await drained;
  };
  return {
    write: (bytes) =>
      attempt('pack', entryName, () => Promise.race([drained, feed(Buffer.from(bytes))])),
    close: () => end().then(() => writer.close()),
    commit: () => end().then(() => writer.commit()),
    async discard() {
      // Ending the stream keeps a file that is appended to readable.
      await end().catch(() => {});
      await writer.discard();
    },
  };
}
