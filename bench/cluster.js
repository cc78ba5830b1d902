// Measures the cost of a job entry, and the gain from a second copy of a step, on a real cluster.
import assert from 'node:assert/strict';
import { generator, inlineJob, kjb, log } from '../test/cluster/support/jobs.js';
import { Space } from '../test/cluster/support/space.js';
import { ktr } from '../test/support/kettle-xml.js';
import { median } from './measure.js';

const REPEATS = 3;
const ENTRIES = 20;
const ROWS = 400_000;
const HASHING = `var hash = 0;
for (var i = 0; i < 20000; i++) hash = (hash * 31 + i) | 0;`;

const space = await Space.create('bench');
let runCount = 0;

/** From `kubectl apply` until the status shows the end. */
async function secondsOf(spec) {
  const times = [];
  while (times.length < REPEATS) {
    const started = performance.now();
    const status = await space.run(`run-${++runCount}`, spec);
    assert.equal(status.phase, 'Succeeded', status.message);
    times.push((performance.now() - started) / 1000);
  }
  return median(times);
}

function scripted(copies, rows) {
  const script = {
    name: 'Hash',
    type: 'ScriptValueMod',
    copies,
    compatible: false,
    jsScripts: { jsScript: { jsScript_type: 0, jsScript_name: 'hash', jsScript_script: HASHING } },
    fields: { field: { name: 'hash', type: 'Integer' } },
  };
  const steps = [generator('Rows', rows), script, { name: 'End', type: 'Dummy' }];
  return { source: { inline: { 'main.ktr': ktr({ steps }) } }, file: 'main.ktr' };
}

/** Less the time that the same pods take for two rows. */
async function workSecondsOf(copies) {
  return (await secondsOf(scripted(copies, ROWS))) - (await secondsOf(scripted(copies, 2)));
}

try {
  const entries = Array.from({ length: ENTRIES }, (_, i) => log(`Entry ${i}`));
  const perEntry = (await secondsOf(inlineJob(kjb(entries)))) / ENTRIES;
  console.log(`${ENTRIES} trivial entries: ${perEntry.toFixed(2)} s an entry (target 2 s)`);
  const [one, two] = [await workSecondsOf(1), await workSecondsOf(2)];
  const gain = `${(one / two).toFixed(2)} times faster (target 1.6)`;
  console.log(`A script: ${one.toFixed(1)} s with 1 copy, ${two.toFixed(1)} s with 2; ${gain}`);
} finally {
  await space.remove();
}
