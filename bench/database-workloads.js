import assert from 'node:assert/strict';
import fs from 'node:fs';
import { requireProgram } from '../test/support/processes.js';
import { beside, samovar, timed } from './measure.js';

const ROWS = 500_000;
const schema = (name) => fs.readFileSync(beside(`workloads/${name}.sql`), 'utf8');
const FRESH_TABLE = `DROP TABLE IF EXISTS orders; ${schema('schema')}`;
const FINGERPRINT = `SELECT count(*), sum(hashtext(orders::text)) FROM orders`;
const MYSQL_FINGERPRINT = `SELECT count(*), sum(crc32(concat_ws('|', order_id, customer_id,
  quantity, price, created_at, status, city, sku, nullif(note, '')))) FROM orders`;

/** Of the file's rows, half are then new and a quarter changed. */
const HALF_LOADED = `DELETE FROM orders WHERE order_id % 2 = 0;
  UPDATE orders SET status = 'stale' WHERE order_id % 4 = 1`;

function parametersFor(prefix, server) {
  const names = ['host', 'port', 'database', 'user', 'password'];
  return Object.fromEntries(names.map((name) => [`${prefix}_${name.toUpperCase()}`, server[name]]));
}

async function settle(postgres) {
  await postgres.query('VACUUM ANALYZE');
  await postgres.query('CHECKPOINT');
}

async function copyWithPsql(stage) {
  const postgres = await stage.postgres();
  await postgres.query(FRESH_TABLE);
  await settle(postgres);
  const copy = `\\copy orders FROM '${stage.data(ROWS)}/orders.csv' CSV HEADER`;
  return timed(requireProgram('psql'), [postgres.url, '-Xc', copy]);
}

async function loadWithMariadb(stage) {
  const mariadb = await stage.mariadb();
  await mariadb.query(FRESH_TABLE);
  const load = `LOAD DATA LOCAL INFILE '${stage.data(ROWS)}/orders.csv' INTO TABLE orders
    CHARACTER SET utf8mb4 FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES
    (order_id, customer_id, quantity, price, created_at, status, city, sku, @note)
    SET note = nullif(@note, '')`;
  const { host, port, user, password, database } = mariadb;
  const address = ['-h', host, '-P', port, '-u', user, `-p${password}`, database];
  return timed(requireProgram('mariadb'), [...address, '--local-infile', '-e', load]);
}

/** It starts from the table that the yardstick has just loaded, and must end with the same. */
function postgresWorkload(name, { target, before, source }) {
  return {
    rows: ROWS,
    target,
    yardstick: copyWithPsql,
    async run(stage) {
      const postgres = await stage.postgres();
      const expected = await postgres.query(FINGERPRINT);
      await postgres.query(before);
      await settle(postgres);
      const parameters = { ...(await source(stage)), ...parametersFor('PG', postgres) };
      const cost = await samovar(beside(`workloads/${name}.ktr`), parameters);
      assert.deepEqual(await postgres.query(FINGERPRINT), expected);
      return cost;
    },
  };
}

const fromFile = (stage) => ({ DATA: stage.data(ROWS) });

async function fromMariadb(stage) {
  await loadWithMariadb(stage);
  return parametersFor('MYSQL', await stage.mariadb());
}

const loadMysql = {
  rows: ROWS,
  yardstick: loadWithMariadb,
  async run(stage) {
    const mariadb = await stage.mariadb();
    const expected = await mariadb.query(MYSQL_FINGERPRINT);
    await mariadb.query(FRESH_TABLE);
    const parameters = { ...fromFile(stage), ...parametersFor('MYSQL', mariadb) };
    const cost = await samovar(beside('workloads/load-mysql.ktr'), parameters);
    assert.deepEqual(await mariadb.query(MYSQL_FINGERPRINT), expected);
    return cost;
  },
};

const dimension = {
  rows: ROWS,
  yardstick: copyWithPsql,
  async run(stage) {
    const postgres = await stage.postgres();
    await postgres.query(`${HALF_LOADED}; ${schema('dimension')}`);
    await settle(postgres);
    const parameters = { ...fromFile(stage), ...parametersFor('PG', postgres) };
    const cost = await samovar(beside('workloads/dimension.ktr'), parameters);
    const versions = `SELECT version, count(*)::int FROM order_history
      WHERE order_id IS NOT NULL GROUP BY 1 ORDER BY 1`;
    assert.deepEqual(await postgres.query(versions), [
      [1, ROWS],
      [2, ROWS / 4],
    ]);
    return cost;
  },
};

export const DATABASE_WORKLOADS = {
  load: postgresWorkload('load', { target: 1.5, before: FRESH_TABLE, source: fromFile }),
  'copy-table': postgresWorkload('copy-table', {
    target: 2,
    before: FRESH_TABLE,
    source: fromMariadb,
  }),
  upsert: postgresWorkload('upsert', { target: 4, before: HALF_LOADED, source: fromFile }),
  'load-mysql': loadMysql,
  dimension,
};
