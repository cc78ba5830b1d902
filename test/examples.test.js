import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { folderWith, samovar } from './support/run.js';
import { startPostgres } from './support/servers.js';
import { filesLeft } from './support/text-files.js';

let postgres;
before(async () => (postgres = await startPostgres()));
after(() => postgres.stop());

const setUp = (example) => postgres.query(fs.readFileSync(`examples/${example}/setup.sql`, 'utf8'));

async function runExample(file, flags = [], expectedCode = 0) {
  const warehouse = ['--connection', `warehouse=${postgres.url}`];
  const { code, output } = await samovar(['run', `examples/${file}`, ...warehouse, ...flags]);
  assert.equal(code, expectedCode, output);
  return output;
}

test('monthly-merge keeps the latest version of each sale, however often it runs', async () => {
  await setUp('monthly-merge');
  await runExample('monthly-merge/merge_months.kjb');
  await runExample('monthly-merge/merge_months.kjb');
  assert.deepEqual(await postgres.query('SELECT sale_id, total::text FROM sales ORDER BY 1'), [
    [1, '19.90'],
    [2, '205.00'],
    [3, '7.50'],
    [4, '64.00'],
  ]);
});

test('date-loop writes a file for each day', async () => {
  const folder = folderWith();
  const job = 'examples/date-loop/extract_days.kjb';
  const { code, output } = await samovar(['run', job, '--param', `OUT=${folder}/out`]);
  assert.equal(code, 0, output);
  const header = 'sale_id,sold_on,total\n';
  assert.deepEqual(filesLeft({ folder }), {
    'sales_2024-02-28.csv': `${header}2,2024-02-28,250.00\n`,
    'sales_2024-02-29.csv': `${header}3,2024-02-29,7.50\n4,2024-02-29,64.00\n`,
    'sales_2024-03-01.csv': `${header}5,2024-03-01,12.25\n`,
  });
});

test('workbook-sync makes the table match, unless it would delete too much', async () => {
  await setUp('workbook-sync');
  const stock = () => postgres.query('SELECT product_id, stock FROM products ORDER BY 1');
  const guard = (share) => ['--atomic', '--max-delete-share', `Apply changes=${share}`];
  const untouched = await stock();
  await runExample('workbook-sync/sync_products.ktr', guard(0.1), 1);
  assert.deepEqual(await stock(), untouched);
  await runExample('workbook-sync/sync_products.ktr', guard(0.5));
  assert.deepEqual(await stock(), [
    [1, 12],
    [2, 9],
    [3, 40],
    [5, 1],
  ]);
});

test('stop-on-empty leaves the table alone when the file has no rows', async () => {
  await setUp('stop-on-empty');
  const currencies = () => postgres.query('SELECT currency FROM rates ORDER BY 1');
  const file = 'stop-on-empty/replace_rates.ktr';
  await runExample(file, ['--on-empty', 'fail', '--param', 'FILE=no_rates.csv'], 1);
  assert.deepEqual(await currencies(), [['EUR']]);
  await runExample(file, ['--on-empty', 'fail']);
  assert.deepEqual(await currencies(), [['EUR'], ['GBP']]);
});
