import fs, { type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { attempt } from './file-errors.js';
import type { FileWriter } from './file-ref.js';

export const UNFINISHED_SUFFIX = '.samovar-part';

export class LocalWriter implements FileWriter {
  readonly #target: string;
  #handle?: FileHandle;
  /** Absent if the file is written in place, or has been committed. */
  #unfinished?: string;

  private constructor(target: string, handle: FileHandle, unfinished?: string) {
    this.#target = target;
    this.#handle = handle;
    this.#unfinished = unfinished;
  }

  static async append(target: string): Promise<LocalWriter> {
    return new LocalWriter(target, await fs.open(target, 'a'));
  }

  /** A link stays a link, a replaced file keeps its mode, and a device or pipe is written in place. */
  static async replace(name: string): Promise<LocalWriter> {
    const old = await fs.stat(name).catch(() => undefined);
    if (old && !old.isFile()) return new LocalWriter(name, await fs.open(name, 'w'));
    if (old) await fs.access(name, fs.constants.W_OK);
    const target = old ? await fs.realpath(name) : name;
    const unique = `${process.pid}-${Math.random().toString(36).slice(2)}`;
    const unfinished = path.join(path.dirname(target), `.${unique}${UNFINISHED_SUFFIX}`);
    const handle = await fs.open(unfinished, 'wx', old?.mode);
    // Some mounted volumes have no modes to set.
    if (old) await handle.chmod(old.mode).catch(() => {});
    return new LocalWriter(target, handle, unfinished);
  }

  write(bytes: Uint8Array): Promise<void> {
    return attempt('write', this.#target, async () => {
      if (!this.#handle) throw new Error('it is closed');
      for (let done = 0; done < bytes.length;) {
        done += (await this.#handle.write(bytes, done)).bytesWritten;
      }
    });
  }

  async close(): Promise<void> {
    const handle = this.#handle;
    this.#handle = undefined;
    if (handle) await attempt('write', this.#target, () => handle.close());
  }

  async commit(): Promise<void> {
    await this.close();
    const unfinished = this.#unfinished;
    if (unfinished) await attempt('write', this.#target, () => fs.rename(unfinished, this.#target));
    this.#unfinished = undefined;
  }

  async discard(): Promise<void> {
    try {
      await this.close();
    } finally {
      if (this.#unfinished) await fs.rm(this.#unfinished, { force: true });
    }
  }
}
