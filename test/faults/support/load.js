import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { call, inlineJob, kjb, log } from '../../cluster/support/jobs.js';
import { createClaim } from '../../cluster/support/volume.js';
import { tableOutput } from '../../databases/support.js';
import { javaScript } from '../../scripts/support.js';
import { ktr } from '../../support/kettle-xml.js';
import { eventually } from '../../support/processes.js';
import { fieldTags } from '../../support/text-files.js';
import { JOB } from './scenario.js';

export const ROWS = 60_000;

export const PER_STEP = { placement: { steps: 'PodPerStep' } };
export const RETRY_LOSS = {
  entries: [{ name: 'Load', retry: { limit: 1, when: 'Lost', backoffSeconds: 0 } }],
};

export function fieldsOf(...names) {
  const field = names.map((name) => ({ column_name: name, stream_name: name }));
  return { specify_fields: true, fields: { field } };
}

const md5 = (text) => createHash('md5').update(text).digest('hex');
const LINES = Array.from({ length: ROWS }, (_, i) => `${i + 1},${md5(String(i))}\n`);

/**
 * Read, Middle and Write append a file's rows to a table with no key, in which a doubled row would
 * stay. Middle waits half way until the gate is opened, so that a fault strikes mid-stream.
 */
export class Load {
  /** With the files on a volume that pods have at `/data`. */
  static async create(t, warehouse, space) {
    const folder = await createClaim(t, space, 'data');
    const load = await Load.inFolder(warehouse, space.name.replace('-', '_'), folder);
    return Object.assign(load, { space });
  }

  static async inFolder(warehouse, table, folder) {
    fs.writeFileSync(path.join(folder, 'in.csv'), LINES.join(''));
    await warehouse.query(`CREATE TABLE ${table} (id int, label text, arrival serial)`);
    return Object.assign(new Load(), { warehouse, table, folder });
  }

  /** `extra` is a further step before Write. */
  transformation(folder, extra) {
    const fields = fieldTags('id:Integer:0', 'label');
    const gate = `while (id == ${ROWS / 2} && !fileExists('${folder}/open')) java.lang.Thread.sleep(100);`;
    const steps = [
      {
        name: 'Read',
        type: 'CsvInput',
        filename: `${folder}/in.csv`,
        separator: ',',
        header: false,
        fields,
      },
      { name: 'Middle', ...javaScript(gate) },
      ...(extra ? [{ name: 'Extra', ...extra }] : []),
      tableOutput(this.table, fieldsOf('id', 'label')),
    ];
    return ktr({ connection: this.warehouse.connection, info: { size_rowset: 1000 }, steps });
  }

  /** With `handler`, the entry has a failure hop, which a loss must not take. */
  submit({ podTemplate = {}, ...spec } = {}, { extra, handler = true } = {}) {
    const load = call('Load', 'load.ktr');
    const hops = [
      ['START', 'Load'],
      ['Load', 'Handler', 'failure'],
    ];
    const job = handler ? kjb([load, log('Handler')], hops) : kjb([load]);
    const { volumes = [], volumeMounts = [] } = podTemplate;
    const mounting = {
      ...podTemplate,
      volumes: [...volumes, { name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
      volumeMounts: [...volumeMounts, { name: 'data', mountPath: '/data' }],
    };
    const files = { 'load.ktr': this.transformation('/data', extra) };
    return this.space.submit(
      JOB,
      inlineJob(job, { atomic: true, podTemplate: mounting, ...spec }, files),
    );
  }

  open() {
    fs.writeFileSync(path.join(this.folder, 'open'), '');
  }

  /** A sequence is not rolled back, so it shows the rows that are not yet committed. */
  untilWritten() {
    return eventually(
      'rows to reach the table',
      async () => {
        const [[arrived]] = await this.warehouse.query(
          `SELECT last_value FROM ${this.table}_arrival_seq`,
        );
        return Number(arrived) >= ROWS / 4;
      },
      120,
    );
  }

  async podOf(step) {
    const stepIn = ({ entries }) => entries?.[0].steps?.find(({ name }) => name === step);
    const status = await this.space.statusWhen(JOB, stepIn);
    return stepIn(status).pod ?? status.entries[0].pod;
  }

  /** The server's processes that hold the table in a transaction. */
  async writers() {
    const sql = `SELECT DISTINCT pid FROM pg_locks WHERE relation = $1::regclass AND mode = 'RowExclusiveLock'`;
    return (await this.warehouse.query(sql, [this.table])).flat();
  }

  async assertRolledBack() {
    await eventually('the transaction to end', async () => (await this.writers()).length === 0);
    await this.assertHolds(0);
  }

  /** Compares the count and the checksum with those of the source's first rows. */
  async assertHolds(rows = ROWS) {
    const sql = `SELECT count(*)::int, md5(coalesce(string_agg(id || ',' || label || E'\\n', '' ORDER BY id), ''))
      FROM ${this.table}`;
    assert.deepEqual(await this.warehouse.query(sql), [[rows, md5(LINES.slice(0, rows).join(''))]]);
  }
}
