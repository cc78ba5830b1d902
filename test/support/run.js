import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { plainRows } from '../../dist/runner/rows/plain-cells.js';
import { runFile } from '../../dist/runner/local/run-file.js';
import { Logger } from '../../dist/runner/telemetry/log.js';
import { grid, ktr } from './kettle-xml.js';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'samovar-test-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
Object.assign(process.env, { KETTLE_HOME: scratch, TZ: 'UTC', AWS_EC2_METADATA_DISABLED: 'true' });

/** A new folder that holds the files, given as `{name: content}`. It goes when the tests end. */
export function folderWith(files = {}) {
  const folder = fs.mkdtempSync(path.join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** Runs a file in this process. `rows(step)` gives cells in the form of `--capture`. */
export async function runPath(file, settings = {}) {
  const lines = [];
  const log = new Logger((record) => lines.push(record.message));
  const outcome = await runFile(file, { log, captureRows: 100_000, ...settings });
  const copiesOf = (step) => outcome.captures.filter((capture) => capture.step === step);
  return {
    ...outcome,
    folder: path.dirname(file),
    log: lines.join('\n'),
    rows: (step) => copiesOf(step).flatMap((copy) => plainRows(copy.first)),
    fields: (step) => copiesOf(step)[0].first.fields,
    metrics: (step) => outcome.transformations[0].metrics.find((one) => one.step === step),
  };
}

/** Runs what `ktr` makes of `transformation`, in a folder with `files`. */
export function runKtr(transformation, { files, ...settings } = {}) {
  const folder = folderWith({ 'main.ktr': ktr(transformation), ...files });
  return runPath(path.join(folder, 'main.ktr'), settings);
}

/** Feeds rows to one step, which must succeed, and gives the rows that it writes. */
export async function rowsThrough(step, fields, rows, settings) {
  const steps = [grid('Rows', fields, rows), { name: 'Step', ...step }];
  const outcome = await runKtr({ steps }, settings);
  assert.equal(outcome.failure, undefined);
  return outcome.rows('Step');
}

/** Runs the command line. */
export function samovar(args, options = {}) {
  return new Promise((resolve) => {
    execFile(process.execPath, [MAIN, ...args], options, (error, stdout, stderr) => {
      resolve({ code: error?.code ?? error?.signal ?? 0, stdout, stderr, output: stdout + stderr });
    });
  });
}
