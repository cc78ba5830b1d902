// Shapes that warehouse loads have, and that no single step's case shows.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { grid } from '../support/kettle-xml.js';
import { HERE } from '../support/text-files.js';
import { tableInput, tableOutput, withErrorHop } from './support.js';

export default function warehouseTests(server) {
  const byId = (table) => `SELECT label FROM ${table} WHERE id = ?; -- by key`;
  const dbJoin = (table) => ({
    ...{ name: 'Read', type: 'DBJoin', connection: 'db', sql: byId(table) },
    parameter: { field: { name: 'id' } },
  });
  const forEachRow = (table) => tableInput(byId(table), { lookup: 'Ids', execute_each_row: true });

  for (const [about, reader, ids, expected] of [
    ['a DBJoin that matches nothing', dbJoin, [[7]], ['key', 'id', 'label']],
    ['a DBJoin that gets no rows', dbJoin, [], ['key', 'id', 'label']],
    ['a TableInput for each of no rows', forEachRow, [], ['key', 'label']],
  ]) {
    test(`an outer join has the fields of ${about}`, async () => {
      const table = await server.table('id int, label varchar(9)', "(1, 'one')");
      const join = { name: 'Join', type: 'MergeJoin', join_type: 'LEFT OUTER' };
      const outcome = await server.succeed({
        steps: [
          grid('Ids', ['id:Integer'], ids),
          reader(table),
          grid('Left', ['key'], [['a']]),
          { ...join, step1: 'Left', step2: 'Read' },
        ],
        hops: [
          ['Ids', 'Read'],
          ['Read', 'Join'],
          ['Left', 'Join'],
        ],
      });
      assert.deepEqual(
        outcome.fields('Join').map(({ name }) => name),
        expected,
      );
    });
  }

  test('TableExists sends a row whose name it cannot read down its error hop', async () => {
    const exists = { name: 'Exists', type: 'TableExists', connection: 'db' };
    const step = { ...exists, tablenamefield: 'absent', resultfieldname: 'found' };
    const outcome = await server.succeed(withErrorHop([grid('Rows', ['name'], [['t']]), step]));
    assert.deepEqual(outcome.rows('Exists'), []);
    assert.match(outcome.rows('Rejected')[0][1], /no such field/);
  });

  if (!server.isPostgres) return;

  test('a text column is written to a file with no padding', async () => {
    const write = { name: 'Write', type: 'TextFileOutput', file: { name: `${HERE}/out` } };
    const steps = [tableInput("SELECT CAST('a' AS text) AS t"), { ...write, format: 'UNIX' }];
    const { folder } = await server.succeed({ steps });
    assert.equal(fs.readFileSync(`${folder}/out`, 'utf8'), 'a\n');
  });

  test('a Date is stored in the time zone that SelectValues gave it', async () => {
    const meta = { name: 'at', type: 'Date', date_format_timezone: 'Asia/Tokyo' };
    const zone = { name: 'Zone', type: 'SelectValues', fields: { meta } };
    for (const count of [1, 3]) {
      const table = await server.table('at timestamp');
      const rows = grid('Rows', ['at:Date:yyyy-MM-dd'], Array(count).fill(['2024-06-01']));
      await server.succeed({ steps: [rows, zone, tableOutput(table)] });
      const stored = await server.lines(`SELECT DISTINCT CAST(at AS text) FROM ${table}`);
      assert.deepEqual(stored, ['2024-06-01 09:00:00']);
    }
  });
}
