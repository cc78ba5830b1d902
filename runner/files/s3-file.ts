import type { ListObjectsV2Output, S3 } from '@aws-sdk/client-s3';
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { failed } from '../errors.js';
import { attempt } from './file-errors.js';
import {
  byName,
  type ByteRange,
  type FileInfo,
  type FileRef,
  type FileWriter,
  type FolderEntry,
  type WriteOptions,
} from './file-ref.js';
import { nothingIfNotFound, s3Client, statusOf, type S3Credentials } from './s3-client.js';
import { download } from './s3-download.js';
import { S3Writer } from './s3-writer.js';

/** Older Kettle writes `s3://KEY:SECRET@s3/bucket/key`, with the host `s3` or `s3n`. */
const S3_URL = /^\w+:\/\/(?:([^:/@]*):([^@]*)@)?(?:s3[an]?\/)?([^/]+)(.*)$/s;
const FOLDER: FileInfo = { kind: 'folder', size: 0, modified: 0 };
const RANGE_NOT_SATISFIABLE = 416;

/** An object, or a folder: a prefix that some key starts with. */
export class S3File implements FileRef {
  readonly #bucket: string;
  readonly #key: string;
  readonly #credentials?: S3Credentials;

  private constructor(bucket: string, key: string, credentials?: S3Credentials) {
    this.#bucket = bucket;
    this.#key = posix.resolve('/', key).slice(1);
    this.#credentials = credentials;
  }

  static parse(url: string): S3File {
    const match = S3_URL.exec(url);
    if (!match) throw failed('an S3 URL must have the form s3://bucket/key');
    const [, accessKeyId, secret, bucket, key] = match;
    if (!accessKeyId) return new S3File(bucket, key);
    return new S3File(bucket, key, { accessKeyId, secretAccessKey: decodeURIComponent(secret) });
  }

  withCredentials(credentials: S3Credentials): S3File {
    return new S3File(this.#bucket, this.#key, credentials);
  }

  get url(): string {
    return `s3://${posix.join(this.#bucket, this.#key)}`;
  }

  get path(): string {
    return this.url;
  }

  get name(): string {
    return posix.basename(this.url);
  }

  get #object(): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: this.#key };
  }

  get #prefix(): string {
    return this.#key === '' ? '' : `${this.#key}/`;
  }

  parent(): S3File {
    return this.child('..');
  }

  child(relativePath: string): S3File {
    return new S3File(this.#bucket, this.#prefix + relativePath, this.#credentials);
  }

  stat(): Promise<FileInfo | undefined> {
    return this.#request('look at', async (client) => {
      const head = await this.#head(client);
      if (head) return head;
      const query = { Bucket: this.#bucket, Prefix: this.#prefix, MaxKeys: 1 };
      const page = await client.listObjectsV2(query).catch(nothingIfNotFound);
      return page && (this.#key === '' || page.Contents?.length) ? FOLDER : undefined;
    });
  }

  list(): Promise<FolderEntry[]> {
    return this.#request('list', async (client) => {
      const entries: FolderEntry[] = [];
      const add = (key: string, info: FileInfo) => {
        const file = new S3File(this.#bucket, key, this.#credentials);
        if (file.#key !== this.#key) entries.push({ ...info, file });
      };
      for await (const page of this.#pages(client, this.#prefix)) {
        for (const { Prefix = '' } of page.CommonPrefixes ?? []) add(Prefix, FOLDER);
        for (const { Key = '', Size, LastModified } of page.Contents ?? []) {
          add(Key, Key.endsWith('/') ? FOLDER : objectInfo(Size, LastModified));
        }
      }
      return entries.sort(byName);
    });
  }

  read({ start = 0, end }: ByteRange = {}): Promise<Readable> {
    return this.#request('read', async (client) => {
      if (end !== undefined && end <= start) return Readable.from([]);
      try {
        return await download(client, this.#object, { start, end });
      } catch (error) {
        if (statusOf(error) === RANGE_NOT_SATISFIABLE) return Readable.from([]);
        throw error;
      }
    });
  }

  /** An object cannot grow, so appending writes it anew with its old content first. */
  write({ append }: WriteOptions = {}): Promise<FileWriter> {
    return this.#request('write', async (client) => {
      if (this.#key === '') throw new Error('it is a bucket');
      const writer = new S3Writer(client, this.#object, this.url);
      if (!append || !(await this.#head(client))) return writer;
      try {
        for await (const chunk of await this.read()) await writer.write(chunk as Buffer);
        return writer;
      } catch (error) {
        await writer.discard();
        throw error;
      }
    });
  }

  async makeFolder(): Promise<void> {
    if ((await this.stat())?.kind === 'folder') return;
    await this.#request('make the folder', async (client) => {
      if (this.#key === '') throw new Error('there is no such bucket');
      await client.putObject({ Bucket: this.#bucket, Key: this.#prefix, Body: Buffer.alloc(0) });
    });
  }

  delete({ recursive = false } = {}): Promise<void> {
    return this.#request('delete', async (client) => {
      const remove = (Key: string) => client.deleteObject({ Bucket: this.#bucket, Key });
      // Some servers keep real folders, which go only when they are deleted from the inside out.
      const removeFolder = async (prefix: string): Promise<void> => {
        for await (const { Contents = [], CommonPrefixes = [] } of this.#pages(client, prefix)) {
          const keys = Contents.map(({ Key = '' }) => Key).filter((key) => key !== prefix);
          if (!recursive && keys.length + CommonPrefixes.length > 0)
            throw new Error('it is not empty');
          await Promise.all(keys.map(remove));
          for (const { Prefix } of CommonPrefixes) await removeFolder(Prefix!);
        }
        if (prefix !== '') await remove(prefix);
      };
      await ((await this.#head(client)) ? remove(this.#key) : removeFolder(this.#prefix));
    });
  }

  async #head(client: S3): Promise<FileInfo | undefined> {
    if (this.#key === '') return undefined;
    const head = await client.headObject(this.#object).catch(nothingIfNotFound);
    return head && objectInfo(head.ContentLength, head.LastModified);
  }

  async *#pages(client: S3, Prefix: string): AsyncGenerator<ListObjectsV2Output> {
    const query = { Bucket: this.#bucket, Prefix, Delimiter: '/' };
    let ContinuationToken: string | undefined;
    do {
      const page = await client.listObjectsV2({ ...query, ContinuationToken });
      yield page;
      ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
    } while (ContinuationToken);
  }

  #request<T>(action: string, work: (client: S3) => Promise<T>): Promise<T> {
    return attempt(action, this.url, async () => {
      try {
        return await work(await s3Client(this.#credentials));
      } catch (error) {
        // The answer to a HEAD request has no body, and so no message.
        throw statusOf(error) === 403 ? new Error('access is denied') : error;
      }
    });
  }
}

function objectInfo(size = 0, modified?: Date): FileInfo {
  return { kind: 'file', size, modified: modified?.getTime() ?? 0 };
}
