import path from 'node:path';
import { grid, ktr, xml } from './kettle-xml.js';
import { folderWith, runPath } from './run.js';

export const START = { name: 'START', type: 'SPECIAL', start: true };

/**
 * A .kjb, with START put first. A hop is `[from, to, when]`, where `when` is `always`, `success`
 * or `failure`. By default hops chain the entries in order, on success.
 */
export function kjb({ entries, hops, ...rest }) {
  const all = entries[0]?.start ? entries : [START, ...entries];
  const chain = all.slice(1).map((entry, i) => [all[i].name, entry.name]);
  const hop = (hops ?? chain).map(([from, to, when = from === 'START' ? 'always' : 'success']) => ({
    from,
    to,
    enabled: true,
    unconditional: when === 'always',
    evaluation: when !== 'failure',
  }));
  return xml({ job: { name: 'test', ...rest, entries: { entry: all }, hops: { hop } } });
}

/** Runs what `kjb` makes of `job`, in a folder with `files`. */
export function runKjb(job, { files, ...settings } = {}) {
  const folder = folderWith({ 'main.kjb': kjb(job), ...files });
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
