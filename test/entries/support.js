import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { grid, kjb, ktr } from '../support/kettle-xml.js';
import { folderWith, runPath } from '../support/run.js';
import { HERE } from '../support/text-files.js';

/** An entry's table of files and masks. */
export const listing = (...field) => ({ fields: { field } });

/**
 * Runs entries one after another, in a job for which `C:` is a folder with `files`, or else `root`.
 * If there are `rows`, they are the result rows at first.
 */
export async function runEntries(
  entries,
  { files, root = folderWith(files), rows, ...settings } = {},
) {
  const named = [entries].flat().map((entry, index) => ({ name: `Entry ${index + 1}`, ...entry }));
  const source = rows ? [{ name: 'Rows', type: 'TRANS', filename: `${HERE}/rows.ktr` }] : [];
  const sources = {
    'main.kjb': kjb([
      ...source,
      ...named,
      { name: 'Last', type: 'WRITE_TO_LOG', loglevel: 'Basic', logmessage: 'all were true' },
    ]),
  };
  if (rows) {
    const fields = rows[0].map((_, index) => `field ${index}`);
    sources['rows.ktr'] = ktr({
      steps: [grid('Rows', fields, rows), { name: 'Out', type: 'RowsToResult' }],
    });
  }
  const options = { pathMappings: { 'C:': root }, pinnedClock: 0 };
  const outcome = await runPath(path.join(folderWith(sources), 'main.kjb'), {
    options,
    ...settings,
  });
  return { ...outcome, root, isTrue: outcome.log.includes('all were true') };
}

/** All files below a folder, as `{path: content}`. */
export function treeOf(folder) {
  const names = fs.readdirSync(folder, { recursive: true });
  const files = names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(
    files.map((name) => [name, fs.readFileSync(path.join(folder, name), 'latin1')]),
  );
}

export function zipOf(files) {
  const archive = new ZipFile();
  for (const [name, content] of Object.entries(files))
    archive.addBuffer(Buffer.from(content), name);
  archive.end();
  return buffer(archive.outputStream);
}
