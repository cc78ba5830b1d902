import fs from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { attempt, systemCode } from './file-errors.js';
import {
  byName,
  type ByteRange,
  type FileInfo,
  type FileRef,
  type FileWriter,
  type FolderEntry,
  type WriteOptions,
} from './file-ref.js';
import { LocalWriter, UNFINISHED_SUFFIX } from './local-writer.js';

const READ_BYTES = 256 * 1024;

function nothingIfMissing(error: unknown): undefined {
  if (['ENOENT', 'ENOTDIR'].includes(systemCode(error) ?? '')) return undefined;
  throw error;
}

export class LocalFile implements FileRef {
  readonly localPath: string;

  constructor(name: string) {
    this.localPath = path.resolve(name);
  }

  get path(): string {
    return this.localPath;
  }

  get url(): string {
    const slashed = this.path.replaceAll(path.sep, '/');
    return `file://${slashed.startsWith('/') ? '' : '/'}${slashed}`;
  }

  get name(): string {
    return path.basename(this.path);
  }

  parent(): LocalFile {
    return new LocalFile(path.dirname(this.path));
  }

  child(relativePath: string): LocalFile {
    return new LocalFile(path.join(this.path, relativePath));
  }

  stat(): Promise<FileInfo | undefined> {
    return attempt('look at', this.path, async () => {
      const stats = await fs.stat(this.path).catch(nothingIfMissing);
      if (!stats) return undefined;
      const modified = Math.floor(stats.mtimeMs);
      if (stats.isDirectory()) return { kind: 'folder', size: 0, modified };
      return { kind: 'file', size: stats.size, modified };
    });
  }

  async list(): Promise<FolderEntry[]> {
    const names = await attempt('list', this.path, () => fs.readdir(this.path));
    const finished = names.filter((name) => !name.endsWith(UNFINISHED_SUFFIX));
    const entries = finished.map(async (name) => {
      const file = this.child(name);
      const info = await file.stat();
      return info ? [{ ...info, file }] : [];
    });
    return (await Promise.all(entries)).flat().sort(byName);
  }

  read({ start, end = Infinity }: ByteRange = {}): Promise<Readable> {
    return attempt('read', this.path, async () => {
      if ((await fs.stat(this.path)).isDirectory()) throw new Error('it is a folder');
      if (end <= (start ?? 0)) return Readable.from([]);
      const handle = await fs.open(this.path);
      return handle.createReadStream({ start, end: end - 1, highWaterMark: READ_BYTES });
    });
  }

  async write({ append, createFolder }: WriteOptions = {}): Promise<FileWriter> {
    const folder = this.parent();
    if (createFolder) await folder.makeFolder();
    return attempt('write', this.path, async () => {
      if (!(await folder.stat())) throw new Error(`the folder ${folder.path} does not exist`);
      return append ? LocalWriter.append(this.path) : LocalWriter.replace(this.path);
    });
  }

  async makeFolder(): Promise<void> {
    await attempt('make the folder', this.path, () => fs.mkdir(this.path, { recursive: true }));
  }

  delete({ recursive = false } = {}): Promise<void> {
    return attempt('delete', this.path, async () => {
      const stats = await fs.lstat(this.path).catch(nothingIfMissing);
      if (stats?.isDirectory() && !recursive) await fs.rmdir(this.path);
      else if (stats) await fs.rm(this.path, { recursive, force: true });
    });
  }
}
