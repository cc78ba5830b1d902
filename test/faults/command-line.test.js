import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { grid } from '../support/kettle-xml.js';
import { folderWith, MAIN, runKtr } from '../support/run.js';
import { startNats } from '../support/servers.js';
import { HERE } from '../support/text-files.js';
import { Load } from './support/load.js';
import { SEED } from './support/scenario.js';
import { startWarehouse } from './support/warehouse.js';

for (const placement of ['single', 'per-step']) {
  test(`SIGTERM rolls back, and leaves the old file and no other (${placement})`, async (t) => {
    const warehouse = await startWarehouse();
    t.after(warehouse.stop);
    const cwd = folderWith({ 'rows.csv': 'old' });
    const load = await Load.inFolder(warehouse, 'local', cwd);
    const extra = { type: 'TextFileOutput', file: { name: `${HERE}/rows`, extention: 'csv' } };
    fs.writeFileSync(path.join(cwd, 'load.ktr'), load.transformation(cwd, extra));
    const args = [MAIN, 'run', 'load.ktr', '--atomic', '--placement', placement];
    const child = spawn(process.execPath, args, {
      cwd,
      env: { ...process.env, TMPDIR: cwd },
      stdio: 'ignore',
    });
    t.after(() => child.kill('SIGKILL'));
    await load.untilWritten();
    assert.ok(fs.readdirSync(cwd).some((name) => name.endsWith('.samovar-part')));

    child.kill('SIGTERM');
    assert.deepEqual(await once(child, 'exit', { signal: AbortSignal.timeout(30_000) }), [1, null]);
    await load.assertRolledBack();
    assert.deepEqual(fs.readdirSync(cwd), ['in.csv', 'load.ktr', 'rows.csv']);
    assert.equal(fs.readFileSync(path.join(cwd, 'rows.csv'), 'utf8'), 'old');
  });
}

const anyNode = fc.record({
  type: fc.constantFrom('Dummy', 'SortRows', 'BlockingStep', 'Append', 'Append'),
  inputs: fc.tuple(fc.nat(), fc.nat()),
  copies: fc.constantFrom(1, 1, 2),
});

const SETTINGS = {
  SortRows: { fields: { field: { name: 'id' } } },
  BlockingStep: { pass_all_rows: true },
};

/** Streams split and rejoin, at steps that read one input to its end before the other. */
function graphOf(nodes) {
  const ids = Array.from({ length: 60 }, (_, id) => [id]);
  const steps = [{ ...grid('s0', ['id:Integer'], ids), distribute: false }];
  const hops = [];
  for (const node of nodes) {
    const name = `s${steps.length}`;
    const inputs = [...new Set(node.inputs.map((n) => `s${n % steps.length}`))];
    hops.push(...inputs.map((from) => [from, name]));
    const type = node.type === 'Append' && inputs.length < 2 ? 'Dummy' : node.type;
    const own =
      type === 'Append'
        ? { head_name: inputs[0], tail_name: inputs[1] }
        : { copies: node.copies, ...SETTINGS[type] };
    steps.push({ name, type, distribute: false, ...own });
  }
  return { steps, hops };
}

test('random graphs with tiny rowsets give the same rows in threads and over NATS', async (t) => {
  const nats = await startNats();
  t.after(nats.stop);
  const rowsOf = async (graph, size_rowset, placement, natsUrl) => {
    const settings = { options: { placement }, natsUrl, signal: AbortSignal.timeout(120_000) };
    const outcome = await runKtr({ ...graph, info: { size_rowset } }, settings);
    assert.equal(outcome.failure, undefined);
    return graph.steps.map(({ name }) => outcome.rows(name).flat().sort());
  };
  const graphs = fc.array(anyNode, { minLength: 3, maxLength: 5 }).map(graphOf);
  const agree = fc.asyncProperty(graphs, fc.constantFrom(1, 2, 7), async (graph, size) => {
    const expected = await rowsOf(graph, 1_000_000, 'single');
    for (const where of [['single'], ['auto'], ['per-step'], ['per-step', nats.url]]) {
      assert.deepEqual(await rowsOf(graph, size, ...where), expected);
    }
  });
  await fc.assert(agree, { seed: SEED, numRuns: 10, endOnFailure: true });
});
