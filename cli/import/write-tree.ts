import fs from 'node:fs';
import path from 'node:path';
import { SamovarError } from '../../runner/errors.js';

/** Writes all the files or, if that would change one that exists, none. */
export function writeTree(folder: string, files: Map<string, string>, force = false): void {
  const targets = [...files].map(([name, content]) => ({ file: path.join(folder, name), content }));
  const changed = targets.find(
    ({ file, content }) => fs.existsSync(file) && fs.readFileSync(file, 'utf8') !== content,
  );
  if (changed && !force) {
    const cause = 'it exists with other content; choose another --out, or add --force';
    throw new SamovarError('Usage', cause, { file: changed.file });
  }
  for (const { file, content } of targets) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
}
