import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { beside, samovar, timed } from './measure.js';

const ROWS = 2_000_000;

/** Of Kettle's output for two million rows. */
const CHECKSUMS = {
  enrich: '3bd759bf153084d300d3ee823db5c8b9',
  script: '67b88dac4ab7e7ac3c3ab3a141f901de',
  'sort-group': '2e4c9f7e4f74645177396bf8ee8db491',
};

async function md5(file) {
  const hash = createHash('md5');
  await pipeline(fs.createReadStream(file), hash);
  return hash.digest('hex');
}

function fileWorkload(name, { target, rows = ROWS, flags = () => [] }) {
  return {
    rows,
    target,
    yardstick(stage) {
      const args = [beside('duckdb.js'), name, stage.data(rows), stage.emptyFolder('out')];
      return timed(process.execPath, args);
    },
    async run(stage) {
      const parameters = { DATA: stage.data(rows), OUT: stage.emptyFolder('out') };
      const cost = await samovar(beside(`workloads/${name}.ktr`), parameters, await flags(stage));
      if (rows === ROWS) assert.equal(await md5(`${parameters.OUT}/${name}.csv`), CHECKSUMS[name]);
      return cost;
    },
  };
}

async function aProcessAStep(stage) {
  return ['--placement', 'per-step', '--nats', (await stage.nats()).url];
}

const startUp = {
  rows: 1,
  target: 6,
  repeats: 5,
  yardstick: () => timed(process.execPath, ['-e', '0']),
  run: () => samovar(beside('workloads/two-steps.ktr'), {}),
};

export const FILE_WORKLOADS = {
  enrich: fileWorkload('enrich', { target: 1.5 }),
  script: fileWorkload('script', { target: 2.5 }),
  'sort-group': fileWorkload('sort-group', { target: 4 }),
  'enrich-per-step': fileWorkload('enrich', { target: 6, flags: aProcessAStep }),
  hop: {
    rows: ROWS,
    async run(stage) {
      const parameters = { DATA: stage.data(ROWS) };
      return samovar(beside('workloads/hop.ktr'), parameters, await aProcessAStep(stage));
    },
  },
  'start-up': startUp,
};

/** They show that memory stays flat and time linear. Their input takes 1.6 GB. */
export const LARGE_WORKLOADS = Object.fromEntries(
  Object.keys(CHECKSUMS).map((name) => [`${name}-20m`, fileWorkload(name, { rows: 10 * ROWS })]),
);
