import fs from 'node:fs/promises';
import path from 'node:path';
import { cannotLoad } from '../errors.js';
import { parseProperties } from '../kettle/properties.js';

export interface ProjectFiles {
  /** Jobs and transformations, by paths that start as the given ones do. */
  kettleFiles: string[];
  /** The keys of the properties files beside them. */
  propertyNames: string[];
}

export async function findProjectFiles(places: readonly string[]): Promise<ProjectFiles> {
  const kettleFiles: string[] = [];
  const propertyNames: string[] = [];
  for (const place of places) {
    const stats = await fs.stat(place).catch(() => undefined);
    if (!stats) throw cannotLoad('no such file or folder', { file: place });
    const files = stats.isDirectory() ? await filesUnder(place) : [];
    kettleFiles.push(...(stats.isFile() ? [place] : files.filter((f) => /\.k(tr|jb)$/i.test(f))));
    for (const file of files.filter((name) => name.endsWith('.properties'))) {
      const pairs = parseProperties(await fs.readFile(file, 'latin1'));
      propertyNames.push(...pairs.map(([name]) => name));
    }
  }
  return { kettleFiles: [...new Set(kettleFiles)], propertyNames };
}

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await fs.readdir(folder, { recursive: true, withFileTypes: true });
  // macOS leaves ._NAME beside each file that it copies or zips.
  const files = entries.filter((entry) => entry.isFile() && !entry.name.startsWith('._'));
  return files.map((entry) => path.join(entry.parentPath, entry.name)).sort();
}
