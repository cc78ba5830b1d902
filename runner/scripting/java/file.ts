import fs from 'node:fs';
import path from 'node:path';
import { unsupported } from '../../errors.js';
import { resolveFile } from '../../files/resolve.js';
import type { ScriptHost } from '../host.js';
import type { JavaClasses } from './class.js';
import { stringOf } from './values.js';

/** For calls that cannot wait, and so cannot reach S3. */
export function localPathOf(name: string, host: ScriptHost): string {
  const { localPath, url } = resolveFile(name, host.options);
  if (localPath === undefined) throw unsupported(`${url} is not a local file, as it must be here`);
  return localPath;
}

function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

class File {
  readonly #name: string;
  readonly #host: ScriptHost;

  constructor(name: string, host: ScriptHost) {
    this.#name = name.replace(/(?<=.)\/+$/, '');
    this.#host = host;
  }

  #stat(): fs.Stats | undefined {
    return fs.statSync(this.getAbsolutePath(), { throwIfNoEntry: false });
  }

  getPath(): string {
    return this.#name;
  }

  getAbsolutePath(): string {
    return localPathOf(this.#name, this.#host);
  }

  getName(): string {
    return path.basename(this.#name);
  }

  getParent(): string | null {
    return /.\/|\/./.test(this.#name) ? path.dirname(this.#name) : null;
  }

  getParentFile(): File | null {
    const parent = this.getParent();
    return parent === null ? null : new File(parent, this.#host);
  }

  exists(): boolean {
    return this.#stat() !== undefined;
  }

  isFile(): boolean {
    return this.#stat()?.isFile() ?? false;
  }

  isDirectory(): boolean {
    return this.#stat()?.isDirectory() ?? false;
  }

  length(): bigint {
    return BigInt(this.#stat()?.size ?? 0);
  }

  lastModified(): bigint {
    return BigInt(this.#stat()?.mtime.getTime() ?? 0);
  }

  list(): string[] | null {
    return this.isDirectory() ? fs.readdirSync(this.getAbsolutePath()) : null;
  }

  listFiles(): File[] | null {
    return this.list()?.map((name) => new File(`${this.#name}/${name}`, this.#host)) ?? null;
  }

  createNewFile(): boolean {
    const isNew = !this.exists();
    if (isNew) fs.writeFileSync(this.getAbsolutePath(), '', { flag: 'a' });
    return isNew;
  }

  mkdir(): boolean {
    return succeeds(() => fs.mkdirSync(this.getAbsolutePath()));
  }

  mkdirs(): boolean {
    return (
      !this.exists() && succeeds(() => fs.mkdirSync(this.getAbsolutePath(), { recursive: true }))
    );
  }

  renameTo(target: File): boolean {
    return succeeds(() => fs.renameSync(this.getAbsolutePath(), target.getAbsolutePath()));
  }

  delete(): boolean {
    const remove = this.isDirectory() ? fs.rmdirSync : fs.unlinkSync;
    return succeeds(() => remove(this.getAbsolutePath()));
  }

  toString(): string {
    return this.#name;
  }
}

export function fileClasses(host: ScriptHost): JavaClasses {
  const create = (...parts: unknown[]) => new File(parts.map(stringOf).join('/'), host);
  return { 'java.io.File': { type: File, create, statics: { separator: '/' } } };
}
