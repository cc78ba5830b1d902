import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, type Stats } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { BadObject, type RunObjects } from '../../transport/control/run-objects.js';
import { bytesOf, checkCarryLimits } from './manifest.js';
import type { Carried, Change, Manifest, Part } from './manifest.js';
import { isUnchanged, scan, type Scan } from './scan.js';

/** Brings earlier pods' files into the run root, and stores what this pod changes there. */
export class Carrier {
  readonly #root: string;
  readonly #objects: RunObjects;
  #states = new Map<string, Carried>();
  #seen: Scan = new Map();

  constructor(root: string, objects: RunObjects) {
    this.#root = root;
    this.#objects = objects;
  }

  async restore(manifest: Manifest): Promise<void> {
    const parentsFirst = manifest.toSorted(([a], [b]) => (a < b ? -1 : 1));
    for (const [relative, state] of parentsFirst) {
      const file = path.join(this.#root, relative);
      if (await this.#holds(file)) await this.#restoreOne(file, state);
      // A folder that was replaced by a link took its files along.
      else if (state.kind !== 'deleted') throw new BadObject(`${relative} is not in the run`);
    }
  }

  /** Whether the path leads into the root, and through no link. */
  async #holds(file: string): Promise<boolean> {
    if (!file.startsWith(`${this.#root}/`)) return false;
    for (let at = path.dirname(file); at !== this.#root; at = path.dirname(at)) {
      if ((await fs.lstat(at).catch(() => undefined))?.isSymbolicLink()) return false;
    }
    return true;
  }

  /** Takes the root as it is now for the state that the manifest describes. */
  async mark(manifest: Manifest): Promise<void> {
    this.#states = new Map(manifest);
    this.#seen = await scan(this.#root);
  }

  async storeChanges(): Promise<Change[]> {
    const now = await scan(this.#root);
    const changed = [...now].filter(([name, stats]) => !isUnchanged(this.#seen.get(name), stats));
    const deleted = [...this.#seen.keys()].filter((name) => !now.has(name));
    const bytes = changed.reduce((sum, [, stats]) => sum + (stats.isFile() ? stats.size : 0), 0);
    checkCarryLimits(changed.length, bytes);

    const changes: Change[] = [];
    for (const name of deleted) {
      changes.push({ path: name, before: this.#states.get(name), after: { kind: 'deleted' } });
    }
    for (const [name, stats] of changed) {
      const before = this.#states.get(name);
      const after = await this.#store(path.join(this.#root, name), stats, before);
      changes.push({ path: name, before, after });
    }
    return changes;
  }

  async #restoreOne(file: string, state: Carried): Promise<void> {
    const present = await fs.lstat(file).catch(() => undefined);
    if (state.kind === 'folder' && present?.isDirectory()) return;
    if (present) await fs.rm(file, { recursive: true });
    if (state.kind === 'deleted') return;
    await fs.mkdir(state.kind === 'folder' ? file : path.dirname(file), { recursive: true });
    if (state.kind === 'link') await fs.symlink(state.target, file);
    if (state.kind !== 'file') return;
    await pipeline(this.#contentOf(state.parts), createWriteStream(file));
    await fs.chmod(file, state.mode);
    await fs.utimes(file, new Date(), new Date(state.modified));
  }

  async *#contentOf(parts: Part[]): AsyncGenerator<Uint8Array> {
    for (const { digest } of parts) yield* this.#objects.stream(`file/${digest}`);
  }

  async #store(file: string, stats: Stats, before?: Carried): Promise<Carried> {
    if (stats.isDirectory()) return { kind: 'folder' };
    if (stats.isSymbolicLink()) return { kind: 'link', target: await fs.readlink(file) };
    const isAppend = before?.kind === 'file' && (await startsWith(file, before.parts));
    const parts = isAppend ? [...before.parts] : [];
    const start = isAppend ? bytesOf(before) : 0;
    if (stats.size > start) parts.push(await this.#storePart(file, start, stats.size - start));
    return { kind: 'file', parts, mode: stats.mode & 0o777, modified: stats.mtimeMs };
  }

  async #storePart(file: string, start: number, size: number): Promise<Part> {
    const digest = await digestOf(file, start, size);
    const name = `file/${digest}`;
    if (!(await this.#objects.has(name))) {
      await this.#objects.put(name, createReadStream(file, { start, end: start + size - 1 }));
    }
    return { digest, size };
  }
}

async function startsWith(file: string, parts: Part[]): Promise<boolean> {
  let start = 0;
  for (const { digest, size } of parts) {
    if ((await digestOf(file, start, size)) !== digest) return false;
    start += size;
  }
  return true;
}

export async function digestOf(file: string, start = 0, size = Infinity): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file, { start, end: start + size - 1 }), hash);
  return hash.digest('hex');
}
