// Writing in sets must give what Kettle gives row by row, in few round trips.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { grid } from '../support/kettle-xml.js';
import {
  connectionTo,
  keyed,
  startRelay,
  SYNCHRONIZES,
  tableInput,
  tableOutput,
  withErrorHop,
} from './support.js';

const COLUMNS = 'id int PRIMARY KEY, label varchar(20)';
const FIELDS = ['id:Integer', 'label', 'flag'];
const ROWS = 6000;

function dimension(table, tags) {
  const fields = {
    key: { name: 'id', lookup: 'id' },
    date: { name: '', from: 'date_from', to: 'date_to' },
    field: { name: 'label', lookup: 'label', update: 'Insert' },
    return: { name: 'tk', version: 'version', creation_method: 'tablemax', ...tags?.key },
  };
  return {
    name: 'Write',
    type: 'DimensionLookup',
    connection: 'db',
    table,
    commit: 100,
    update: tags?.update ?? true,
    fields,
  };
}

/** What each step does to a map from id to label, for one row. */
const MEANINGS = {
  InsertUpdate: (stored, [id, label]) => stored.set(id, label),
  Update: (stored, [id, label]) => stored.has(id) && stored.set(id, label),
  Delete: (stored, [id]) => stored.delete(id),
  SynchronizeAfterMerge(stored, [id, label, flag]) {
    if (flag === 'deleted') stored.delete(id);
    else if (flag === 'new' ? !stored.has(id) : stored.has(id)) stored.set(id, label);
  },
};

export default function setTests(server) {
  const date = server.isPostgres ? 'timestamp' : 'datetime';
  const dimensionTable = async (key = 'int') => {
    const table = await server.table(
      `tk ${key} PRIMARY KEY, version int, id int, label varchar(20), date_from ${date}, date_to ${date}`,
    );
    await server.query(`CREATE INDEX ${table}_id ON ${table} (id)`);
    return table;
  };

  for (const [type, apply] of Object.entries(MEANINGS)) {
    test(`${type} applies repeated keys in order`, async () => {
      const row = fc.tuple(
        fc.integer({ min: 1, max: 40 }),
        fc.constantFrom('a', 'A', "it's", 'back\\slash', '?', null),
        fc.constantFrom('new', 'changed', 'deleted'),
      );
      const property = fc.asyncProperty(
        fc.array(row, { minLength: 40, maxLength: 120 }),
        async (rows) => {
          const table = await server.table(COLUMNS);
          await server.query(`INSERT INTO ${table} ${server.series(20)}`);
          const stored = new Map(Array.from({ length: 20 }, (_, i) => [i + 1, `v${i + 1}`]));
          for (const one of rows) apply(stored, one);
          const step = keyed(type, table, type === 'SynchronizeAfterMerge' ? SYNCHRONIZES : {});
          await server.succeed(withErrorHop([grid('Rows', FIELDS, rows), step]));
          const expected = [...stored].sort(([a], [b]) => a - b).map((pair) => pair.join('|'));
          assert.deepEqual(await server.contents(table), expected);
        },
      );
      await fc.assert(property, { seed: 1, numRuns: 2, endOnFailure: true });
    });
  }

  test('keys that only the server takes for equal update one row', async () => {
    const table = await server.table('id char(5) PRIMARY KEY, label varchar(20)');
    const twin = server.isPostgres ? 'b ' : 'B';
    const rows = [
      ['a', '1'],
      ['b', '2'],
      ['c', '3'],
      [twin, '4'],
      ['d', '5'],
    ];
    const attributes = { 'EXTRA_OPTION_POSTGRESQL.stringtype': 'unspecified' };
    const steps = [grid('Rows', ['id', 'label'], rows), keyed('InsertUpdate', table)];
    await server.succeed({ connection: connectionTo(server, { attributes }), steps });
    assert.deepEqual(await server.lines(`SELECT label FROM ${table} ORDER BY id`), [...'1435']);
  });

  for (const step of [tableOutput, (table) => keyed('InsertUpdate', table)]) {
    test(`${step('').type} sends only the rows at fault down the error hop`, async () => {
      const table = await server.table(COLUMNS);
      const read = tableInput(
        server.series(
          3000,
          "REPEAT('x', CASE WHEN id IN (1, 1500, 1501, 3000) THEN 99 ELSE 1 END)",
        ),
      );
      const outcome = await server.succeed(withErrorHop([read, step(table)]));
      assert.deepEqual(
        outcome.rows('Rejected').map(([id]) => Number(id)),
        [1, 1500, 1501, 3000],
      );
      assert.match(outcome.rows('Rejected')[1][2], /too long/);
      assert.equal(await server.count(table), 2996);
      assert.equal(outcome.metrics('Write').output, 2996);
    });
  }

  /** Runs a step on ROWS rows, and fails if it comes near a round trip a row. */
  async function inFewTrips(t, step, sql = server.series(ROWS, "'new'")) {
    const relay = await startRelay(t, server);
    const steps = [tableInput(sql), { ...step, connection: 'relayed' }];
    const outcome = await server.succeed({
      connection: [connectionTo(server), relay.connection],
      steps,
    });
    t.diagnostic(`${relay.trips} round trips`);
    assert.ok(relay.trips < ROWS / 20, `${relay.trips} round trips`);
    return outcome;
  }
  const labels = (table) =>
    server.lines(
      `SELECT label, COUNT(*) FROM ${table} WHERE label IS NOT NULL GROUP BY 1 ORDER BY 1`,
    );
  const halfFull = async (columns = COLUMNS) => {
    const table = await server.table(columns);
    await server.query(`INSERT INTO ${table} ${server.series(ROWS * 2, "'old'")} WHERE id % 2 = 0`);
    return table;
  };

  test('a date that needs another form on the wire, midway in a set, loses no row', async () => {
    const table = await server.table(`id INT, day ${server.isPostgres ? 'TIMESTAMP' : 'DATETIME'}`);
    const days = Array.from({ length: 4000 }, (_, id) => [
      id,
      id === 3000 ? '9999-12-31' : '2024-02-29',
    ]);
    const rows = grid('Rows', ['id:Integer', 'day:Date:yyyy-MM-dd'], days);
    await server.succeed({ steps: [rows, tableOutput(table, { commit: 4000 })] });
    const stored = await server.query(`SELECT id, CAST(day AS CHAR(10)) FROM ${table} ORDER BY id`);
    assert.deepEqual(stored.map(String), days.map(String));
  });

  test("a COMMIT in each row's SQL rejects only the rows at fault", async () => {
    const table = await server.table(COLUMNS);
    const sqlOf = (id, end) => [`INSERT INTO ${table} VALUES (${id}, 'a'); ${end}`];
    const statements = [sqlOf(1, ''), sqlOf(2, 'COMMIT'), sqlOf(3, ''), sqlOf(1, ''), sqlOf(4, '')];
    const step = { name: 'Write', type: 'ExecSQLRow', connection: 'db', sql_field: 'sql' };
    const rows = grid('Rows', ['sql'], statements);
    const steps = [rows, { ...step, commit: 100, sendOneStatement: false }];
    const outcome = await server.succeed(withErrorHop(steps));
    assert.deepEqual(await server.contents(table), ['1|a', '2|a', '3|a', '4|a']);
    assert.equal(outcome.rows('Rejected').length, 1);
  });

  test('TableOutput works in sets', async (t) => {
    const table = await server.table(COLUMNS);
    await inFewTrips(t, tableOutput(table));
    assert.deepEqual(await labels(table), ['new|6000']);
  });

  const CHANGES = [
    ['InsertUpdate', {}, ['new|6000', 'old|3000']],
    ['Update', { error_ignored: true }, ['new|3000', 'old|3000']],
    ['Delete', {}, ['old|3000']],
  ];
  for (const [type, tags, expected] of CHANGES) {
    for (const key of ['int', 'varchar(9)']) {
      test(`${type} works in sets on a key of ${key}`, async (t) => {
        const table = await halfFull(`id ${key} PRIMARY KEY, label varchar(20)`);
        const id = key === 'int' ? 'id' : "CONCAT(id, '')";
        await inFewTrips(
          t,
          keyed(type, table, tags),
          `SELECT ${id} AS id, label FROM (${server.series(ROWS, "'new'")}) AS r`,
        );
        assert.deepEqual(await labels(table), expected);
      });
    }
  }

  test('InsertUpdate takes a trip for each repeat of a key, not for each row', async (t) => {
    const table = await server.table(COLUMNS);
    await inFewTrips(
      t,
      keyed('InsertUpdate', table),
      `SELECT id % 100 AS id, label FROM (${server.series(ROWS)}) AS r`,
    );
    assert.deepEqual((await server.contents(table)).slice(0, 3), ['0|v6000', '1|v5901', '2|v5902']);
  });

  test('SynchronizeAfterMerge works in sets', async (t) => {
    const table = await halfFull();
    const flag = "CASE id % 4 WHEN 0 THEN 'changed' WHEN 2 THEN 'deleted' ELSE 'new' END";
    const step = keyed('SynchronizeAfterMerge', table, { ...SYNCHRONIZES, perform_lookup: true });
    await inFewTrips(t, step, server.series(ROWS, `${flag} AS flag, 'new'`));
    assert.deepEqual(await labels(table), ['new|4500', 'old|3000']);
  });

  test('DBLookup works in sets', async (t) => {
    const lookup = { value: { name: 'label', rename: 'found', type: 'String', default: 'none' } };
    const outcome = await inFewTrips(
      t,
      keyed('DBLookup', await halfFull(), { commit: undefined, lookup }),
    );
    const rows = outcome.rows('Write');
    assert.equal(rows.length, ROWS);
    assert.ok(rows.every(([id, , found]) => found === (id % 2 ? 'none' : 'old')));
  });

  test('DimensionLookup keeps and finds versions in sets', async (t) => {
    const table = await dimensionTable();
    await inFewTrips(t, dimension(table), server.series(ROWS / 2, "'old'"));
    const written = await inFewTrips(t, dimension(table));
    assert.deepEqual(await labels(table), ['new|6000', 'old|3000']);
    const found = await inFewTrips(t, dimension(table, { update: false }));
    assert.deepEqual(
      found.rows('Write').map((row) => row[2]),
      written.rows('Write').map((row) => row[2]),
    );
  });

  test('DimensionLookup gives each row the key that the server generated for it', async (t) => {
    const table = await dimensionTable(server.isPostgres ? 'serial' : 'int AUTO_INCREMENT');
    const outcome = await inFewTrips(t, dimension(table, { key: { creation_method: 'autoinc' } }));
    assert.deepEqual(
      outcome.rows('Write').map(([id, , key]) => `${id}|${key}`),
      await server.lines(`SELECT id, tk FROM ${table} WHERE id IS NOT NULL ORDER BY 1`),
    );
  });

  test('CombinationLookup gives each combination one key, in sets', async (t) => {
    const table = await server.table(
      `tk ${server.isPostgres ? 'serial' : 'int AUTO_INCREMENT'} PRIMARY KEY, label varchar(20) UNIQUE`,
    );
    const fields = {
      key: { name: 'label', lookup: 'label' },
      return: { name: 'tk', creation_method: 'autoinc' },
    };
    const step = { name: 'Write', type: 'CombinationLookup', table, commit: 100, fields };
    const outcome = await inFewTrips(
      t,
      step,
      server.series(ROWS, "NULLIF(CONCAT('v', id % 5000), 'v7')"),
    );
    const pairs = new Set(outcome.rows('Write').map(([, label, key]) => `${key}|${label ?? ''}`));
    assert.equal(pairs.size, 5000);
    assert.deepEqual([...pairs], await server.contents(table));
  });

  test('Sequence draws from the database, where Kettle does', async (t) => {
    await server.query('CREATE SEQUENCE numbers START WITH 100 INCREMENT BY 10');
    const step = {
      name: 'Write',
      type: 'Sequence',
      valuename: 'n',
      use_database: true,
      connection: 'db',
      seqname: 'numbers',
    };
    if (server.isPostgres) {
      const rows = (await inFewTrips(t, step)).rows('Write');
      assert.deepEqual([rows[0][2], rows.at(-1)[2]].map(Number), [100, 90 + ROWS * 10]);
    } else {
      const { failure } = await server.run({ steps: [tableInput(server.series(1)), step] });
      assert.match(failure.cause, /has no sequences/);
    }
  });
}
