import type { GetObjectRequest, S3 } from '@aws-sdk/client-s3';
import { Readable } from 'node:stream';
import type { ByteRange } from './file-ref.js';

const TRIES_WITHOUT_PROGRESS = 3;

/**
 * An object's bytes. A download that is cut, as one behind a slow step will be, goes on where it
 * was, unless the object has changed.
 */
export async function download(
  client: S3,
  object: GetObjectRequest,
  { start = 0, end }: ByteRange,
): Promise<Readable> {
  let position = start;
  const request = (IfMatch?: string) => {
    const last = end === undefined ? '' : end - 1;
    const Range = position === 0 && end === undefined ? undefined : `bytes=${position}-${last}`;
    return client.getObject({ ...object, Range, IfMatch });
  };
  const { Body, ETag } = await request();
  let body = Body as Readable;

  async function* chunks(): AsyncGenerator<Buffer> {
    for (let tries = 1; ; tries++) {
      try {
        for await (const chunk of body as AsyncIterable<Buffer>) {
          position += chunk.length;
          tries = 0;
          yield chunk;
        }
        return;
      } catch (error) {
        if (stream.destroyed || !ETag || tries >= TRIES_WITHOUT_PROGRESS) throw error;
      }
      body = (await request(ETag)).Body as Readable;
    }
  }
  const stream = Readable.from(chunks(), { objectMode: false });
  return stream.once('close', () => body.destroy());
}
