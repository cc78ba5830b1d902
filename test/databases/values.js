// A set of rows travels in other forms than one row does. All must mean the same.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ktr } from '../support/kettle-xml.js';
import { folderWith, samovar } from '../support/run.js';
import { connectionTo, keyed, tableInput, tableOutput } from './support.js';

const instants = (from, to) =>
  fc
    .tuple(
      fc.integer({ min: Date.UTC(from, 0) / 1000, max: Date.UTC(to, 0) / 1000 }),
      fc.nat(999_999),
    )
    .map(
      ([seconds, micros]) =>
        `${new Date(seconds * 1000).toISOString().slice(0, 19).replace('T', ' ')}.${String(micros).padStart(6, '0')}`,
    );
const texts = fc.string({
  unit: fc.constantFrom(...`a \t\n\\'"{},?é上😀`),
  minLength: 1,
  maxLength: 300,
  size: 'max',
});
const cents = fc.integer().map((number) => number / 100);

export default function valueTests(server) {
  const moment = server.isPostgres ? 'timestamp' : 'datetime(6)';
  const KINDS = {
    'usual values': [
      ['smallint', fc.integer({ min: -32768, max: 32767 })],
      ['int', fc.integer()],
      ['bigint', fc.integer({ min: -1e14, max: 1e14 })],
      ['bigint', fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)],
      ['double precision', cents],
      ['double precision', fc.double({ min: 1e-200, max: 1e200, noNaN: true })],
      ['boolean', fc.constantFrom('0', '1')],
      ['text', texts],
      [server.isPostgres ? 'bytea' : 'blob', fc.stringMatching(/^[a-zé]{1,9}$/)],
      ['date', instants(1900, 2200).map((text) => text.slice(0, 10))],
      [moment, instants(1900, 2200)],
      [
        server.isPostgres ? 'timestamptz' : 'year',
        server.isPostgres ? instants(1900, 2200) : fc.constant(null),
      ],
    ],
    'values with no binary form': [
      [moment, instants(1600, 9999)],
      ['decimal(12, 2)', cents],
      ['decimal(30, 0)', fc.bigInt(-(10n ** 29n), 10n ** 29n)],
      ['text', texts],
    ],
  };
  const literal = (value) => {
    if (value === null) return 'NULL';
    const text = String(value).replaceAll("'", "''");
    return `'${server.isPostgres ? text : text.replaceAll('\\', '\\\\')}'`;
  };
  const attributes = { SUPPORTS_BOOLEAN_DATA_TYPE: 'Y', SUPPORTS_TIMESTAMP_DATA_TYPE: 'Y' };
  const connection = connectionTo(server, { attributes });

  for (const [kind, columns] of Object.entries(KINDS)) {
    test(`${kind} are copied and updated exactly`, async () => {
      const names = columns.map((_, index) => `c${index}`);
      const definition = `id int PRIMARY KEY, ${columns.map(([type], i) => `${names[i]} ${type}`).join(', ')}`;
      const rows = fc.sample(fc.tuple(...columns.map(([, values]) => fc.option(values))), {
        seed: 1,
        numRuns: 200,
      });
      const source = await server.table(
        definition,
        rows.map((row, id) => `(${id}, ${row.map(literal).join(', ')})`).join(', '),
      );
      const [copied, updated] = [await server.table(definition), await server.table(definition)];
      await server.query(`INSERT INTO ${updated} (id) SELECT id FROM ${source}`);
      const value = names.map((name) => ({ name, rename: name }));
      const steps = [
        tableInput(`SELECT * FROM ${source}`),
        tableOutput(copied),
        keyed('Update', updated, { name: 'Update', lookup: { value } }),
      ];
      await server.succeed({ connection, steps });
      for (const table of [copied, updated]) {
        assert.equal(
          await server.count(`(SELECT * FROM ${source} INTERSECT SELECT * FROM ${table}) AS same`),
          rows.length,
        );
      }
    });
  }

  test('times keep their wall clock in a zone with daylight saving', async () => {
    const definition = `id int, at ${moment}, day date`;
    const source = await server.table(
      definition,
      "(1, '2024-01-01 00:30', '2024-01-01'), (2, '2024-07-01 00:30', '2024-07-01')",
    );
    const copied = await server.table(definition);
    const cwd = folderWith({
      'main.ktr': ktr({
        connection,
        steps: [tableInput(`SELECT * FROM ${source}`), tableOutput(copied)],
      }),
    });
    const { code, output } = await samovar(['run', 'main.ktr'], {
      cwd,
      env: { ...process.env, TZ: 'Europe/Berlin' },
    });
    assert.equal(code, 0, output);
    assert.deepEqual(await server.contents(copied), await server.contents(source));
  });

  test('a number too large for its column fails with its row', async () => {
    const table = await server.table('id int, label smallint');
    const { failure } = await server.run({
      steps: [tableInput(server.series(9, 'id * 4096')), tableOutput(table)],
    });
    assert.match(failure.cause, /out of range/i);
    assert.equal(failure.row, 8);
  });
}
