import fs from 'node:fs/promises';
import path from 'node:path';
import type { Stats } from 'node:fs';

/** Everything under a folder by relative path, each folder before what it holds. */
export type Scan = Map<string, Stats>;

/** Links are listed and not followed. */
export async function scan(root: string, folder = '', found: Scan = new Map()): Promise<Scan> {
  const names = await fs.readdir(path.join(root, folder));
  for (const name of names.sort()) {
    const relative = path.join(folder, name);
    const stats = await fs.lstat(path.join(root, relative));
    if (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()) found.set(relative, stats);
    if (stats.isDirectory()) await scan(root, relative, found);
  }
  return found;
}

export function isUnchanged(before: Stats | undefined, now: Stats): boolean {
  if (now.isDirectory()) return before?.isDirectory() === true;
  return before?.ino === now.ino && before.ctimeMs === now.ctimeMs && before.size === now.size;
}
