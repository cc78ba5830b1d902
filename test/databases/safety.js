import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { grid, ktr } from '../support/kettle-xml.js';
import { eventually } from '../support/processes.js';
import { folderWith, MAIN, samovar } from '../support/run.js';
import {
  connectionTo,
  keyed,
  startRelay,
  SYNCHRONIZES,
  tableInput,
  tableOutput,
} from './support.js';

const COLUMNS = 'id int PRIMARY KEY, label varchar(20)';
const ATOMIC = { options: { atomic: true } };

export default function safetyTests(server) {
  const oldTable = (columns = COLUMNS) => server.table(columns, "(1, 'old'), (2, 'old')");
  const assertUntouched = async (table) =>
    assert.deepEqual(await server.contents(table), ['1|old', '2|old']);
  const failingAt = (id) =>
    tableInput(server.series(6000, `CASE id WHEN ${id} THEN REPEAT('x', 99) ELSE 'new' END`));
  const noRows = grid('Rows', ['id:Integer', 'label'], []);

  test('a failure keeps what was committed, unless the run is atomic', async () => {
    const table = await oldTable();
    const steps = [failingAt(5100), tableOutput(table, { truncate: true })];
    assert.match((await server.run({ steps }, ATOMIC)).failure.cause, /too long/);
    await assertUntouched(table);
    assert.equal((await server.run({ steps })).failure.row, 5100);
    assert.equal(await server.count(table), 5000);
  });

  test('an atomic run undoes one step when a later one fails', async () => {
    const [first, second] = [await oldTable('id int PRIMARY KEY, label text'), await oldTable()];
    const steps = [
      failingAt(5999),
      keyed('InsertUpdate', first, { name: 'First' }),
      tableOutput(second, { truncate: true }),
    ];
    assert.equal((await server.run({ steps }, ATOMIC)).failure.step, 'Write');
    await assertUntouched(first);
    await assertUntouched(second);
  });

  test('an atomic run undoes what its mapping wrote, and else commits it', async () => {
    const table = await oldTable();
    const port = { name: 'In', type: 'MappingInput' };
    const child = [port, tableOutput(table, { truncate: true })];
    const files = { 'child.ktr': ktr({ connection: connectionTo(server), steps: child }) };
    const filename = '${Internal.Entry.Current.Directory}/child.ktr';
    const steps = [tableInput(server.series(5)), { name: 'Map', type: 'Mapping', filename }];
    const wait = { step: { name: 'Map', CopyNr: 0 } };
    const late = [
      grid('One', ['n'], [['1']]),
      { name: 'Wait', type: 'BlockUntilStepsFinish', steps: wait },
      { name: 'Fail', type: 'Abort', row_threshold: 0, abort_option: 'ABORT_WITH_ERROR' },
    ];
    const hops = [
      ['Read', 'Map'],
      ['One', 'Wait'],
      ['Wait', 'Fail'],
    ];
    const failing = await server.run({ steps: [...steps, ...late], hops }, { ...ATOMIC, files });
    assert.equal(failing.failure.step, 'Fail');
    await assertUntouched(table);
    await server.succeed({ steps }, { files, options: { atomic: true, placement: 'per-step' } });
    assert.equal(await server.count(table), 5);
  });

  test('an atomic run reads and looks up the table that it replaces, under two names', async () => {
    const table = await oldTable();
    const lookup = { value: { name: 'label', rename: 'before', type: 'String' } };
    const fields = {
      field: ['id', 'label'].map((name) => ({ column_name: name, stream_name: name })),
    };
    const steps = [
      tableInput(`${server.series(6000)} WHERE id NOT IN (SELECT id FROM ${table})`),
      keyed('DBLookup', table, { name: 'Look', connection: 'twin', commit: undefined, lookup }),
      tableOutput(table, { truncate: true, specify_fields: true, fields }),
    ];
    const connection = [connectionTo(server), connectionTo(server, { name: 'twin' })];
    await server.succeed(
      { connection, steps },
      { options: { atomic: true, placement: 'per-step' } },
    );
    assert.equal(await server.count(table), 5998);
  });

  test('after a COMMIT in a script, an atomic run warns and still undoes the rest', async () => {
    const table = await oldTable();
    const commit = { name: 'Commit', type: 'ExecSQL', connection: 'db', sql: 'COMMIT;' };
    const steps = [commit, failingAt(5100), tableOutput(table, { truncate: true })];
    const { failure, log } = await server.run({ steps, hops: [['Read', 'Write']] }, ATOMIC);
    assert.match(failure.cause, /too long/);
    assert.match(log, /COMMIT commits at once/);
    await assertUntouched(table);
  });

  if (!server.isPostgres) {
    test('an atomic run refuses a table that cannot roll back', async () => {
      const table = await oldTable();
      await server.query(`ALTER TABLE ${table} ENGINE = MyISAM`);
      const steps = [tableInput(server.series(5)), tableOutput(table, { truncate: true })];
      assert.match((await server.run({ steps }, ATOMIC)).failure.cause, /cannot roll back/);
      await assertUntouched(table);
    });
  }

  test('with no rows, on-empty decides whether the table is emptied', async () => {
    const table = await oldTable();
    const steps = [noRows, tableOutput(table, { truncate: true, copies: 2 })];
    const onEmpty = (what) => ({ options: { onEmpty: what, placement: 'single' } });
    assert.match((await server.run({ steps }, onEmpty('fail'))).failure.cause, /no rows came/);
    assert.match((await server.succeed({ steps }, onEmpty('skip'))).log, /left as it was/);
    await assertUntouched(table);
    await server.succeed({ steps }, onEmpty());
    assert.equal(await server.count(table), 0);
  });

  test('a source that fails before its first row empties nothing', async () => {
    const table = await oldTable();
    const steps = [tableInput('SELECT * FROM absent'), tableOutput(table, { truncate: true })];
    assert.equal((await server.run({ steps })).failure.step, 'Read');
    await assertUntouched(table);
  });

  test('a guard on rows undoes an atomic load that is too small', async () => {
    const table = await oldTable();
    const steps = [tableInput(server.series(5)), tableOutput(table, { truncate: true })];
    const guarded = (step, minRows) =>
      server.run({ steps }, { options: { atomic: true, guards: [{ step, minRows }] } });
    assert.match((await guarded('Read', 6)).failure.cause, /wrote 5 rows/);
    assert.match((await guarded('Write', 6)).failure.cause, /wrote 5 rows/);
    await assert.rejects(guarded('Raed', 1), /guard on "Raed" matches no step/);
    await assertUntouched(table);
    assert.equal((await guarded('Write', 5)).failure, undefined);
  });

  test('a guard on deletes stops a short source from wiping a table', async () => {
    const table = await server.table(COLUMNS);
    await server.query(`INSERT INTO ${table} ${server.series(1000)}`);
    const merge = {
      name: 'Merge',
      type: 'MergeRows',
      reference: 'Old',
      compare: 'New',
      flag_field: 'flag',
      keys: { key: 'id' },
      values: { value: 'label' },
    };
    const synchronize = (count) => {
      const steps = [
        tableInput(`SELECT * FROM ${table} ORDER BY id`, { name: 'Old' }),
        tableInput(`${server.series(1000, "'new'")} WHERE id <= ${count}`, { name: 'New' }),
        ...[merge, keyed('SynchronizeAfterMerge', table, SYNCHRONIZES)],
      ];
      const hops = [
        ['Old', 'Merge'],
        ['New', 'Merge'],
        ['Merge', 'Write'],
      ];
      return server.run(
        { steps, hops },
        { options: { guards: [{ step: 'Write', maxDeleteShare: 0.1 }] } },
      );
    };
    for (const count of [0, 899]) {
      assert.match((await synchronize(count)).failure.cause, /of the 1000 rows/);
      assert.equal(await server.count(`${table} WHERE label <> 'new'`), 1000);
    }
    assert.equal((await synchronize(900)).failure, undefined);
    assert.deepEqual(await server.lines(`SELECT label, COUNT(*) FROM ${table} GROUP BY 1`), [
      'new|900',
    ]);
  });

  for (const cut of ['Read', 'Write']) {
    test(`a connection cut under ${cut} fails the run, whatever the error hop`, async (t) => {
      const table = await oldTable();
      const relay = await startRelay(t, server, 200_000);
      const steps = [
        tableInput(server.series(100_000)),
        tableOutput(table, { truncate: true, ignore_errors: true, use_batch: false }),
      ];
      steps.find(({ name }) => name === cut).connection = 'relayed';
      const { failure } = await server.run(
        { connection: [connectionTo(server), relay.connection], steps },
        ATOMIC,
      );
      assert.equal(failure.step, cut);
      assert.match(failure.cause, /connection "relayed": the connection was lost: \w/);
      await assertUntouched(table);
    });
  }

  test('SIGTERM cancels the running statement and rolls back', async (t) => {
    const table = await oldTable();
    const sleep = server.isPostgres ? 'pg_sleep(600)' : 'sleep(600)';
    const wait = {
      name: 'Wait',
      type: 'ExecSQL',
      connection: 'db',
      execute_each_row: true,
      sql: `SELECT ${sleep}`,
    };
    const steps = [tableInput(server.series(50)), tableOutput(table, { truncate: true }), wait];
    const cwd = folderWith({ 'main.ktr': ktr({ connection: connectionTo(server), steps }) });
    const child = spawn(process.execPath, [MAIN, 'run', 'main.ktr', '--atomic'], { cwd });
    t.after(() => child.kill('SIGKILL'));
    const running = server.isPostgres
      ? 'pg_stat_activity WHERE query'
      : 'information_schema.processlist WHERE info';
    const sleepers = () => server.count(`${running} = 'SELECT ${sleep}'`);
    await eventually('the statement', async () => (await sleepers()) === 1);
    child.kill('SIGTERM');
    assert.notEqual((await once(child, 'exit'))[0], 0);
    await eventually('its end', async () => (await sleepers()) === 0, 10);
    await assertUntouched(table);
  });

  test('a result far larger than the heap streams through a slow reader', async () => {
    const table = await server.table('id int');
    const write = tableOutput(table, {
      specify_fields: true,
      fields: { field: { column_name: 'id', stream_name: 'id' } },
    });
    const steps = [tableInput(server.series(80_000, "CONCAT(REPEAT('x', 2500), id)")), write];
    const connection = connectionTo(server, { database: `${server.database}?sslmode=disable` });
    const cwd = folderWith({ 'main.ktr': ktr({ connection, steps }) });
    const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=120' };
    const { code, output } = await samovar(['run', 'main.ktr', '--placement', 'single'], {
      cwd,
      env,
    });
    assert.equal(code, 0, output);
    assert.equal(await server.count(table), 80_000);
  });
}
