import fs from 'node:fs';
import type { LogDestination } from '../../proto/generated/samovar/v1/control_pb.js';
import { messageOf } from '../errors.js';
import { s3Client } from '../files/s3-client.js';
import { mountedFiles } from './secrets.js';

/** A pod that is killed loses at most this much of its log. */
const PERIOD_MS = 10_000;
const PART_CHARACTERS = 4 * 1024 * 1024;
const UPLOAD_MS = 20_000;

/** Copies a pod's log to S3, in objects named `TIME_POD.log` after the time of their first line. */
export class LogArchive {
  readonly #destination: LogDestination;
  readonly #pod: string;
  #text = '';
  #startedAt = 0;
  #timer?: NodeJS.Timeout;
  #uploads: Promise<unknown> = Promise.resolve();
  /** Why a part was lost, if one was. */
  problem?: string;

  constructor(destination: LogDestination, pod: string) {
    this.#destination = destination;
    this.#pod = pod;
  }

  add(lines: string): void {
    if (this.#text === '') {
      this.#startedAt = Math.max(Date.now(), this.#startedAt + 1);
      this.#timer = setTimeout(() => void this.flush(), PERIOD_MS).unref();
    }
    this.#text += lines;
    if (this.#text.length >= PART_CHARACTERS) void this.flush();
  }

  /** Waits until all lines so far are stored or given up. It never throws. */
  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    if (this.#text !== '') {
      const time = new Date(this.#startedAt).toISOString().replace(/[-:]/g, '');
      const upload = this.#upload(`${time}_${this.#pod}.log`, this.#text).catch(
        (error: unknown) => {
          this.problem ??= messageOf(error);
        },
      );
      this.#uploads = Promise.all([this.#uploads, upload]);
      this.#text = '';
    }
    await this.#uploads;
  }

  async #upload(name: string, Body: string): Promise<void> {
    const [, , Bucket, ...folders] = this.#destination.url.split('/');
    const client = await this.#connect();
    await client.putObject(
      { Bucket, Key: [...folders, name].join('/'), Body, ContentType: 'text/plain; charset=utf-8' },
      { abortSignal: AbortSignal.timeout(UPLOAD_MS) },
    );
  }

  #connect() {
    const { credentialsFolder } = this.#destination;
    if (!credentialsFolder) return s3Client();
    const read = (file: string) => fs.readFileSync(file, 'utf8').trim();
    const keys = Object.fromEntries(
      mountedFiles(credentialsFolder).map(([key, file]) => [key, read(file)]),
    );
    const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = keys;
    return s3Client(accessKeyId ? { accessKeyId, secretAccessKey } : undefined, keys);
  }
}
