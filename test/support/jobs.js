import path from 'node:path';
import { grid, kjb, ktr } from './kettle-xml.js';
import { folderWith, runPath } from './run.js';

/** Runs what `kjb` makes of the job, in a folder with `files`. */
export function runKjb({ entries, hops, ...rest }, { files, ...settings } = {}) {
  const folder = folderWith({ 'main.kjb': kjb(entries, hops, rest), ...files });
  return runPath(path.join(folder, 'main.kjb'), settings);
}

/** An entry that runs a .ktr or .kjb beside its job. */
export function call(file, tags) {
  const type = file.endsWith('.kjb') ? 'JOB' : 'TRANS';
  return { name: file, type, filename: `\${Internal.Entry.Current.Directory}/${file}`, ...tags };
}

/** A .ktr that gives these rows to the result. */
export function resultRows(fields, rows) {
  return ktr({ steps: [grid('Rows', fields, rows), { name: 'Result', type: 'RowsToResult' }] });
}
