import assert from 'node:assert/strict';
import { inlineJob, kjb } from '../../cluster/support/jobs.js';
import { outline } from '../../cluster/support/space.js';
import { succeeded } from './scenario.js';

/** Submits a job whose entries each add their number to a table. Gives the check of its end. */
export async function submitCountingJob(warehouse, space, name, length) {
  const table = `${space.name}-${name}`.replaceAll('-', '_');
  await warehouse.query(`CREATE TABLE ${table} (entry int, arrival serial)`);
  const numbers = Array.from({ length }, (_, i) => i + 1);
  const entries = numbers.map((number) => ({
    name: `Add ${number}`,
    type: 'SQL',
    connection: 'db',
    sql: `INSERT INTO ${table} VALUES (${number})`,
  }));
  await space.submit(
    name,
    inlineJob(kjb(entries, undefined, { connection: warehouse.connection })),
  );

  return async function assertEachRanOnce() {
    const status = await succeeded(space, name);
    assert.deepEqual(
      outline(status),
      numbers.map((number) => `Add ${number}: Succeeded`),
    );
    assert.deepEqual(
      (await warehouse.query(`SELECT entry FROM ${table} ORDER BY arrival`)).flat(),
      numbers,
    );
  };
}
