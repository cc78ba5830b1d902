import fs from 'node:fs';
import path from 'node:path';

/** An absolute path, with each part that exists only in another letter case spelled as on disk. */
export function matchLetterCase(file: string): string {
  const { dir, base } = path.parse(file);
  if (base === '' || fs.existsSync(file)) return file;
  const folder = matchLetterCase(dir);
  const names = namesIn(folder);
  const other = names.sort().find((name) => name.toLowerCase() === base.toLowerCase());
  return path.join(folder, names.includes(base) ? base : (other ?? base));
}

function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    // Whoever uses the path reports what is wrong with it.
    return [];
  }
}
