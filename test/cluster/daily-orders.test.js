import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { eventually } from '../support/processes.js';
import { startPostgres } from '../support/servers.js';
import { HOST_ADDRESS } from './support/kubectl.js';
import { streamNames } from './support/nats.js';
import { outline, Space } from './support/space.js';
import { describeWarehouse } from './support/warehouse.js';

const JOB = 'daily-orders';
let space;
let postgres;

before(async () => {
  space = await Space.create('orders');
  postgres = await startPostgres({ host: HOST_ADDRESS });
  await describeWarehouse(space, postgres);
});

after(async () => {
  await postgres?.stop();
  await space?.remove();
});

test('the example loads 100,000 rows into PostgreSQL, a pod for each step', async () => {
  await space.kubectl(['apply', '-k', 'examples/daily-orders']);
  const status = await space.finished(JOB);
  assert.equal(status.phase, 'Succeeded', status.message);
  await space.kubectl(['wait', '--for=condition=Complete', `etljob/${JOB}`, '--timeout=5s']);

  const totals = `SELECT count(*)::int, sum(order_id)::text, sum(quantity)::int, sum(amount)::text,
    min(day)::text, max(day)::text FROM orders`;
  assert.deepEqual(await postgres.query(totals), [
    [100_000, '5000050000', 550_000, '1375000.00', '2024-06-01', '2024-06-01'],
  ]);
  assert.equal(status.variables.src_row_count, '100000');
  assert.deepEqual(outline(status), [
    'Make the source: Succeeded',
    'Count: Succeeded',
    'Any rows?: Succeeded',
    'Create the table: Succeeded',
    'Load: Succeeded',
  ]);
  const load = status.entries.at(-1);
  assert.equal(load.steps.find(({ name }) => name === 'Write orders').output, 100_000);

  const pods = await space.pods(JOB, 'samovar.dev/entry=Load');
  assert.deepEqual(pods.map((pod) => pod.metadata.annotations['samovar.dev/title']).sort(), [
    'Add the day',
    'Amount',
    'Load',
    'Not cancelled',
    'Write orders',
  ]);
  assert.ok(pods.some((pod) => pod.metadata.name === load.pod));
  assert.match(await space.logs(JOB), /Write orders\.0 - Read 100000/);
  const reasons = (await space.events(JOB)).map(({ reason }) => reason);
  assert.deepEqual(reasons.sort(), ['FilesDiscarded', 'Started', 'Succeeded']);
  await eventually('its streams to go', async () => (await streamNames(space.name)).length === 0);
});

test('an empty source takes the abort branch, in a new run of the same EtlJob', async () => {
  await space.patch(JOB, { parameters: { ROWS: '0' }, placement: { steps: 'Auto' } });
  const status = await space.statusWhen(JOB, ({ phase }) => phase === 'Failed');
  assert.equal(status.runNumber, 2);
  assert.equal(status.variables.src_row_count, '0');
  assert.deepEqual(outline(status).slice(2), ['Any rows?: False', 'Empty source: Failed']);
  assert.equal(status.failure.entry, 'Empty source');
  assert.deepEqual(await postgres.query('SELECT count(*)::int FROM orders'), [[100_000]]);
  await space.kubectl(['wait', '--for=condition=Failed', `etljob/${JOB}`, '--timeout=5s']);
});

test('deleting the EtlJob removes its pods, streams and objects', async () => {
  assert.equal((await streamNames(space.name)).length, 2, 'a failed run keeps what a retry needs');
  await space.kubectl(['delete', 'etljob', JOB]);
  assert.deepEqual(await streamNames(space.name), []);
  await space.nothingLeftOf(JOB);
});
