import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { GetObjectCommand, ListObjectsV2Command, PutObjectCommand } from '@aws-sdk/client-s3';
import * as xlsx from '@e965/xlsx';
import { ktr } from '../support/kettle-xml.js';
import { startMariadb, startPostgres, startS3 } from '../support/servers.js';
import { call, generator, inlineJob, kjb, log, ONE_POD, shell } from './support/jobs.js';
import { HOST_ADDRESS } from './support/kubectl.js';
import { Space } from './support/space.js';

const secretRef = { name: 'bucket' };
let space;
let s3;

before(async () => {
  space = await Space.create('storage');
  s3 = await startS3({ host: HOST_ADDRESS });
  await space.secret('bucket', s3.env);
});

after(async () => {
  await s3?.stop();
  await space?.remove();
});

function upload(Key, Body) {
  return s3.client.send(new PutObjectCommand({ Bucket: s3.bucket, Key, Body }));
}

async function download(Key) {
  const { Body } = await s3.client.send(new GetObjectCommand({ Bucket: s3.bucket, Key }));
  return Body.transformToString();
}

function workbook(rows) {
  const book = xlsx.utils.book_new(xlsx.utils.aoa_to_sheet(rows), 'Regions');
  return xlsx.write(book, { type: 'buffer', bookType: 'xlsx' });
}

const ENRICH = ktr({
  connection: [
    { name: 'Shop', type: 'MYSQL', access: 'Native', server: 'localhost', port: 1 },
    { name: 'Warehouse', type: 'POSTGRESQL', access: 'Native', server: 'localhost', port: 1 },
  ],
  steps: [
    {
      name: 'Orders',
      type: 'TableInput',
      connection: 'Shop',
      sql: 'SELECT id, shop FROM orders ORDER BY id',
    },
    {
      name: 'Regions',
      type: 'ExcelInput',
      header: true,
      spreadsheet_type: 'POI',
      file: { name: 's3://etl/in/regions.xlsx', file_required: true },
      sheets: { sheet: { name: 'Regions', startrow: 0, startcol: 0 } },
      fields: {
        field: [
          { name: 'code', type: 'Integer' },
          { name: 'region', type: 'String' },
        ],
      },
    },
    {
      name: 'Look up',
      type: 'StreamLookup',
      from: 'Regions',
      distribute: false,
      lookup: {
        key: { name: 'shop', field: 'code' },
        value: { name: 'region', rename: 'region', type: 'String' },
      },
    },
    { name: 'Table', type: 'TableOutput', connection: 'Warehouse', table: 'orders', commit: 100 },
    {
      name: 'File',
      type: 'TextFileOutput',
      separator: ',',
      header: true,
      format: 'UNIX',
      encoding: 'UTF-8',
      file: { name: 's3://etl/out/orders', extention: 'csv' },
      fields: {
        field: [
          { name: 'id', type: 'Integer', format: '0' },
          { name: 'region', type: 'String' },
        ],
      },
    },
  ],
  hops: [
    ['Orders', 'Look up'],
    ['Regions', 'Look up'],
    ['Look up', 'Table'],
    ['Look up', 'File'],
  ],
});

describe('storage', { concurrency: 2 }, () => {
  test('a job from an S3 prefix goes from MySQL and an S3 workbook to PostgreSQL and S3', async (t) => {
    const mysql = await startMariadb({ host: HOST_ADDRESS });
    t.after(mysql.stop);
    const postgres = await startPostgres({ host: HOST_ADDRESS });
    t.after(postgres.stop);
    await mysql.query(
      'CREATE TABLE orders (id int, shop int); INSERT INTO orders VALUES (1, 20), (2, 10), (3, 99)',
    );
    await postgres.query('CREATE TABLE orders (id int, shop int, region text)');
    await upload(
      'in/regions.xlsx',
      workbook([
        ['code', 'region'],
        [10, '华北'],
        [20, 'Süd'],
      ]),
    );
    await upload('jobs/main.kjb', kjb([call('Enrich', 'my parts/enrich.ktr')]));
    await upload('jobs/my parts/enrich.ktr', ENRICH);
    await space.secret('databases', { Shop: mysql.url, Warehouse: postgres.url });

    const status = await space.run('enrich', {
      source: { s3: { url: 's3://etl/jobs', secretRef } },
      file: 'main.kjb',
      connections: ['Shop', 'Warehouse'].map((name) => ({
        name,
        secretKeyRef: { name: 'databases', key: name },
      })),
      podTemplate: { envFrom: [{ secretRef }] },
      placement: { steps: 'PodPerStep' },
    });
    assert.equal(status.message, 'The run has succeeded');
    assert.deepEqual(await postgres.query('SELECT * FROM orders ORDER BY id'), [
      [1, 20, 'Süd'],
      [2, 10, '华北'],
      [3, 99, null],
    ]);
    assert.equal(await download('out/orders.csv'), 'id,region\n1,Süd\n2,华北\n3,\n');
  });

  test("every pod's log is archived, with no secret in it", async () => {
    await space.secret('token', { TOKEN: 'hush-hush' });
    const job = kjb([
      log('Say', 'first ${TOKEN}'),
      call('Move', 'move.ktr'),
      shell('Fail', 'echo last; exit 1'),
    ]);
    const files = {
      'move.ktr': ktr({ steps: [generator('Rows', 7), { name: 'End', type: 'Dummy' }] }),
    };
    const spec = {
      logArchive: { url: 's3://etl/logs/', secretRef },
      variablesFrom: [{ secretRef: { name: 'token' } }],
      placement: { steps: 'PodPerStep' },
    };
    const { logArchive, run } = await space.run('archived', inlineJob(job, spec, files));
    const Prefix = `logs/${space.name}/archived/${run.id}`;
    assert.equal(logArchive, `s3://etl/${Prefix}`);
    const { Contents } = await s3.client.send(
      new ListObjectsV2Command({ Bucket: s3.bucket, Prefix }),
    );
    const archived = (await Promise.all(Contents.map(({ Key }) => download(Key)))).join('');
    assert.match(
      archived,
      /Loaded main\.kjb[^]*first \[redacted\][^]*End\.0 - Read 7[^]*\(stdout\) last/,
    );
    const linesOf = (text) => text.split('\n').sort();
    assert.deepEqual(linesOf(archived), linesOf(await space.logs('archived')));
  });

  test('an archive that refuses the log is a warning', async () => {
    await space.secret('wrong', { ...s3.env, AWS_SECRET_ACCESS_KEY: 'not-the-key' });
    const logArchive = { url: 's3://etl/logs', secretRef: { name: 'wrong' } };
    const status = await space.run(
      'unarchived',
      inlineJob(kjb([log('Say')]), { ...ONE_POD, logArchive }),
    );
    assert.deepEqual([status.phase, status.warnings], ['Succeeded', ['LogNotArchived']]);
  });
});
