import { randomUUID } from 'node:crypto';
import fs, { type FileHandle } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { failed, messageOf } from '../errors.js';
import type { Batch } from '../rows/batch.js';
import { decodeBatch, encodeBatch } from '../rows/codec.js';
import type { Layout } from '../rows/layout.js';

interface Extent {
  position: number;
  size: number;
  layout: Layout;
}

/** Batches on disk. The file has no name once it is open, so not even a kill leaves it behind. */
export class SpillFile {
  readonly #handle: FileHandle;
  readonly #folder: string;
  readonly #extents: Extent[] = [];
  #size = 0;

  private constructor(handle: FileHandle, folder: string) {
    this.#handle = handle;
    this.#folder = folder;
  }

  static async create(folder = os.tmpdir()): Promise<SpillFile> {
    const name = path.join(folder, `samovar-${randomUUID()}.spill`);
    const handle = await fs.open(name, 'ax+', 0o600);
    await fs.unlink(name);
    return new SpillFile(handle, folder);
  }

  get batchCount(): number {
    return this.#extents.length;
  }

  /** Calls must not overlap. */
  async append(batch: Batch): Promise<void> {
    const bytes = encodeBatch(batch);
    try {
      await this.#handle.appendFile(bytes);
    } catch (error) {
      throw failed(`cannot spill rows to ${this.#folder}: ${messageOf(error)}`);
    }
    this.#extents.push({ position: this.#size, size: bytes.length, layout: batch.layout });
    this.#size += bytes.length;
  }

  async read(index: number): Promise<Batch> {
    const { position, size, layout } = this.#extents[index];
    const bytes = Buffer.allocUnsafeSlow(size);
    const { bytesRead } = await this.#handle.read(bytes, 0, size, position);
    if (bytesRead !== size) throw failed(`a spill file in ${this.#folder} was cut short`);
    return decodeBatch(bytes, layout);
  }

  close(): Promise<void> {
    return this.#handle.close();
  }
}
