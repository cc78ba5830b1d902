import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { installChart } from '../cluster/support/chart.js';
import { call, inlineJob, kjb, ONE_POD } from '../cluster/support/jobs.js';
import { kubectl, watchJson } from '../cluster/support/kubectl.js';
import { outline } from '../cluster/support/space.js';
import { tableInput, tableOutput } from '../databases/support.js';
import { ktr } from '../support/kettle-xml.js';
import { eventually } from '../support/processes.js';
import { home, leader, peakMiB, processOf } from './support/containers.js';
import { fieldsOf, PER_STEP } from './support/load.js';
import { JOB, scenario, succeeded } from './support/scenario.js';
import { startWarehouse } from './support/warehouse.js';

const LONG = { minutes: 20 };
let warehouse;

before(async () => {
  warehouse = await startWarehouse();
});

after(() => warehouse?.stop());

function jobOf(entries, rest) {
  return kjb(entries, undefined, { connection: warehouse.connection, ...rest });
}

function transformationOf(...steps) {
  return ktr({ connection: warehouse.connection, steps });
}

function insert(table, value) {
  const sql = `INSERT INTO ${table} VALUES (${value})`;
  return { name: 'Insert', type: 'SQL', connection: 'db', sql, useVariableSubstitution: 'T' };
}

async function assertNumbered(table, count) {
  const numbers = (await warehouse.query(`SELECT id FROM ${table} ORDER BY id`)).flat();
  assert.deepEqual(
    numbers,
    Array.from({ length: count }, (_, i) => i + 1),
  );
}

function secondsOf({ startedAt, finishedAt }) {
  return Math.round((Date.parse(finishedAt) - Date.parse(startedAt)) / 1000);
}

scenario('a loop of 1,000 iterations keeps status under 256 KiB', LONG, async (space, t) => {
  await warehouse.query('CREATE TABLE rounds (id int)');
  const parameters = { parameter: { name: 'ID', stream_name: 'id' } };
  const job = jobOf([
    call('List', 'list.ktr'),
    call('Round', 'round.kjb', { exec_per_row: true, parameters }),
  ]);
  const files = {
    'list.ktr': transformationOf(tableInput('SELECT generate_series(1, 1000)::text AS id'), {
      name: 'Out',
      type: 'RowsToResult',
    }),
    'round.kjb': jobOf([insert('rounds', '${ID}')], { parameters: { parameter: { name: 'ID' } } }),
  };
  await space.submit(JOB, inlineJob(job, ONE_POD, files));
  let largest = 0;
  for await (const { status } of watchJson(['-n', space.name, 'etljobs'], LONG.minutes * 60)) {
    largest = Math.max(largest, Buffer.byteLength(JSON.stringify(status)));
    if (status.finishedAt) break;
  }
  const status = await succeeded(space);
  t.diagnostic(`status took at most ${largest} bytes, and the run ${secondsOf(status)} s`);
  assert.ok(largest < 256 * 1024);
  assert.equal(outline(status).at(-1), 'Insert: Succeeded x1000');
  await assertNumbered('rounds', 1000);
});

scenario('a row of 20 MB crosses pods', LONG, async (space, t) => {
  const rows = `SELECT id, string_agg(md5(id || '-' || n), '') AS label
    FROM generate_series(1, 3) AS id, generate_series(1, 625000) AS n GROUP BY id`;
  await warehouse.query(
    `CREATE TABLE wide_source AS ${rows}; CREATE TABLE wide (id int, label text)`,
  );
  const move = transformationOf(
    tableInput('SELECT * FROM wide_source'),
    { name: 'Middle', type: 'Dummy' },
    tableOutput('wide'),
  );
  await space.submit(JOB, {
    source: { inline: { 'move.ktr': move } },
    file: 'move.ktr',
    ...PER_STEP,
  });
  t.diagnostic(`three such rows took ${secondsOf(await succeeded(space))} s`);
  assert.equal((await space.pods(JOB)).length, 3);
  const summary = (table) =>
    warehouse.query(`SELECT id, length(label), md5(label) FROM ${table} ORDER BY id`);
  assert.deepEqual(await summary('wide'), await summary('wide_source'));
  assert.equal((await summary('wide'))[0][1], 20_000_000);
});

scenario("a sort of ten times the pod's memory limit finishes", LONG, async (space, t) => {
  const limitMiB = 256;
  const rows = 10 * limitMiB * 1024;
  await warehouse.query('CREATE TABLE sorted (id int, arrival serial)');
  // Each row has 1 KiB. A multiplier that shares no factor with the count shuffles the ids.
  const sql = `SELECT (n * 1000003::bigint % ${rows} + 1)::int AS id, repeat(md5(n::text), 32) AS padding
    FROM generate_series(1, ${rows}) AS n`;
  const sort = {
    name: 'Sort',
    type: 'SortRows',
    fields: { field: { name: 'id', ascending: true } },
  };
  await space.submit(JOB, {
    source: {
      inline: {
        'sort.ktr': transformationOf(tableInput(sql), sort, tableOutput('sorted', fieldsOf('id'))),
      },
    },
    file: 'sort.ktr',
    podTemplate: { resources: { requests: { cpu: '1' }, limits: { memory: `${limitMiB}Mi` } } },
  });
  t.diagnostic(
    `${rows} rows of 1 KiB in ${limitMiB} MiB took ${secondsOf(await succeeded(space))} s`,
  );
  const counts = 'SELECT count(*)::int, (count(*) FILTER (WHERE id = arrival))::int FROM sorted';
  assert.deepEqual(await warehouse.query(counts), [[rows, rows]]);
});

scenario(
  '100 EtlJobs at once keep to the pod limit, and the operator under 256 MiB',
  LONG,
  async (space, t) => {
    const pods = 4;
    const former = await leader();
    await installChart({ limits: { pods } });
    t.after(() => installChart());
    const operator = await processOf(home, await leader(former));

    await warehouse.query('CREATE TABLE runs (id int)');
    const items = Array.from({ length: 100 }, (_, i) => ({
      apiVersion: 'samovar.dev/v1alpha1',
      kind: 'EtlJob',
      metadata: { name: `job${i}`, namespace: space.name },
      spec: inlineJob(jobOf([insert('runs', i + 1)]), ONE_POD),
    }));
    const since = Date.now();
    await kubectl(['create', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    let most = 0;
    const statuses = await eventually(
      'every run to end',
      async () => {
        const all = (await space.get('etljobs')).items.map(({ status }) => status);
        const admitted = all.flatMap(({ run }) => run?.attempts ?? []).filter(({ pod }) => pod);
        most = Math.max(most, admitted.length);
        return all.every(({ finishedAt }) => finishedAt) && all;
      },
      LONG.minutes * 60,
    );
    t.diagnostic(
      `they took ${Math.round((Date.now() - since) / 1000)} s, and the operator at most ${peakMiB(operator)} MiB`,
    );
    assert.deepEqual(
      statuses.filter(({ phase }) => phase !== 'Succeeded'),
      [],
    );
    assert.equal(most, pods);
    assert.ok(peakMiB(operator) < 256);
    await assertNumbered('runs', 100);
  },
);
