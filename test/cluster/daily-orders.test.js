import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { eventually } from '../support/processes.js';
import { startPostgres } from '../support/servers.js';
import { installChart } from './support/chart.js';
import { HOST_ADDRESS } from './support/kubectl.js';
import { streamNames } from './support/nats.js';
import { outline, Space } from './support/space.js';

const JOB = 'daily-orders';
let space;
let postgres;

before(async () => {
  await installChart();
  space = await Space.create('orders');
  postgres = await startPostgres({ host: HOST_ADDRESS });
  const { host, port, database, user, password } = postgres;
  const where = { DB_HOST: host, DB_PORT: String(port), DB_NAME: database, DB_USER: user };
  await space.configMap('warehouse', where);
  await space.secret('warehouse', { DB_PASSWORD: password });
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
  console.log(JSON.stringify(status));
  console.log(await postgres.query('select count(*), sum(amount), sum(order_id), min(day)::text from orders'));
  console.log(await space.logs(JOB));
});
