import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { grid } from '../../support/kettle-xml.js';
import { runKtr } from '../../support/run.js';

/** Feeds rows to a step called "Step". */
export function feed(step, fields, rows, settings) {
  return runKtr({ steps: [grid('Rows', fields, rows), { name: 'Step', ...step }] }, settings);
}

export const inFolder = (name) => `\${Internal.Entry.Current.Directory}/${name}`;

/** Runs one step called "Step" beside a file called `in`. */
export function readFile(step, content, settings) {
  const steps = [{ name: 'Step', file: { name: inFolder('in') }, ...step }];
  return runKtr({ steps }, { files: { in: content }, ...settings });
}

export function rowsOf(outcome) {
  assert.equal(outcome.failure, undefined);
  return outcome.rows('Step');
}

export function written(outcome, name) {
  assert.equal(outcome.failure, undefined);
  return fs.readFileSync(path.join(outcome.folder, name));
}
