import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { grid, ktr } from '../support/kettle-xml.js';
import { folderWith, runPath } from '../support/run.js';
import { connectionTo, kjb } from './support.js';

const LINES = ['read', 'written', 'updated', 'input', 'output', 'rejected']
  .map((count) => `lines_${count} bigint`)
  .join(', ');
const COMMON = `channel_id varchar(99), ${LINES}, errors bigint`;
const DATES = ['startdate', 'enddate', 'logdate', 'depdate', 'replaydate'];
const NOON = Date.UTC(2024, 5, 1, 12);
const HOUR = 3_600_000;

const ROWS = grid('Rows', ['id:Integer'], [[1], [2], [3]]);
const ABORT = { name: 'Abort', type: 'Abort', row_threshold: 0, abort_option: 'ABORT_WITH_ERROR' };

function systemInfo(...types) {
  const field = types.map((type, index) => ({ name: `fact${index}`, type }));
  return { name: 'Facts', type: 'SystemInfo', fields: { field } };
}

export default function logTableTests(server) {
  const date = server.isPostgres ? 'timestamp' : 'datetime';
  // Kettle quotes the word on PostgreSQL, where it takes it for a reserved one.
  const result = server.isPostgres ? '"RESULT"' : 'result';
  const run = `${COMMON}, status varchar(15), ${DATES.map((name) => `${name} ${date}`)}, log_field text`;
  const part = `id_batch int, ${COMMON}, log_date ${date}, transname varchar(99), stepname varchar(99)`;
  const transTable = () => server.table(`id_batch int, transname varchar(99), ${run}`);
  const logTo = (kind, table, tags) => ({
    [`${kind}-log-table`]: { connection: 'db', table, ...tags },
  });

  test('a transformation records itself and its steps', async () => {
    const [table, steps] = [await transTable(), await server.table(`${part}, step_copy int`)];
    const field = { id: 'LINES_WRITTEN', enabled: true, name: 'lines_written', subject: 'Rows' };
    const info = { log: { ...logTo('trans', table, { field }), ...logTo('step', steps) } };
    await server.run({ info, steps: [ROWS, { name: 'End', type: 'Dummy' }] });
    await server.run({ info, steps: [ROWS, ABORT] });
    const sql = `SELECT id_batch, transname, status, errors, lines_written FROM ${table} ORDER BY 1`;
    assert.deepEqual(await server.lines(sql), ['0|test|end|0|3', '1|test|stop|1|3']);
    assert.deepEqual(
      await server.lines(`SELECT stepname, lines_read FROM ${steps} WHERE id_batch = 0 ORDER BY 1`),
      ['End|3', 'Rows|0'],
    );
  });

  test('the date range starts where the last good run ended', async () => {
    const info = { log: logTo('trans', await transTable()) };
    const facts = systemInfo('batch ID', 'start date range', 'end date range');
    const runAt = (pinnedClock, last = { name: 'End', type: 'Dummy' }) =>
      server.run({ info, steps: [facts, last] }, { options: { pinnedClock } });
    await runAt(NOON);
    await runAt(NOON + HOUR, ABORT);
    const [[batch, start, end]] = (await runAt(NOON + 2 * HOUR)).rows('Facts');
    assert.equal(Number(batch), 2);
    assert.match(`${start} ${end}`, /^2024-06-01.12:00:00\S* 2024-06-01.14:00:00/);
  });

  test('runs that start together get different batch ids', async () => {
    const table = await transTable();
    const once = () =>
      server.run({ info: { log: logTo('trans', table) }, steps: [systemInfo('batch ID')] });
    await Promise.all([once(), once(), once(), once()]);
    assert.deepEqual(await server.lines(`SELECT id_batch FROM ${table} ORDER BY 1`), [...'0123']);
  });

  test('a missing log table fails the run before any row moves', async () => {
    const outcome = await server.run({ info: { log: logTo('trans', 'absent') }, steps: [ROWS] });
    assert.match(outcome.failure.cause, /connection "db".*absent/);
    assert.deepEqual(outcome.captures, []);
  });

  test('a job records itself and its entries, and hands its batch id down', async () => {
    const table = await server.table(`id_job int, jobname varchar(99), ${run}`);
    const entries = await server.table(
      `${part}, ${result} char(1), nr_result_rows int, nr_result_files int`,
    );
    const seen = await server.table('fact0 int, note int');
    const connection = connectionTo(server);
    const write = { name: 'Write', type: 'TableOutput', connection: 'db', table: seen };
    const filename = '${Internal.Job.Filename.Directory}/child.ktr';
    const folder = folderWith({
      'child.ktr': ktr({ connection, steps: [systemInfo('job batch ID'), write] }),
      'main.kjb': kjb(
        [
          { name: 'Child', type: 'TRANS', specification_method: 'filename', filename },
          {
            name: 'Check',
            type: 'SQL',
            connection: 'db',
            sql: 'SELECT 1 FROM ${T}',
            useVariableSubstitution: 'T',
          },
        ],
        {
          connection,
          parameters: { parameter: { name: 'T' } },
          ...logTo('job', table),
          ...logTo('jobentry', entries),
        },
      ),
    });
    const runWith = (T) => runPath(path.join(folder, 'main.kjb'), { parameters: { T } });
    assert.equal((await runWith(seen)).failure, undefined);
    assert.match((await runWith('absent')).failure.cause, /absent/);
    assert.deepEqual(await server.lines(`SELECT id_job, status, errors FROM ${table} ORDER BY 1`), [
      '0|end|0',
      '1|end|1',
    ]);
    assert.deepEqual(await server.lines(`SELECT fact0 FROM ${seen} ORDER BY 1`), ['0', '1']);
    assert.deepEqual(
      await server.lines(
        `SELECT stepname, ${result} FROM ${entries} WHERE id_batch = 1 ORDER BY 1`,
      ),
      ['Check|N', 'Child|Y', 'START|Y'],
    );
  });
}
