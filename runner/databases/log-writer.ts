import { messageOf } from '../errors.js';
import type { LogTable } from '../kettle/log-tables.js';
import { currentTime } from '../options.js';
import { Batch } from '../rows/batch.js';
import { Layout } from '../rows/layout.js';
import type { Logger } from '../telemetry/log.js';
import { DAY } from '../values/calendar.js';
import { compileConversion } from '../values/conversion.js';
import { createField, type ValueType } from '../values/types.js';
import { parameter } from './binding.js';
import type { Mapping } from './conditions.js';
import { withDatabase } from './database.js';
import { queryIntegers } from './sequences.js';
import { Table } from './table.js';
import type { ConnectionScope } from './target.js';

/** By Kettle's ids for the fields. One that is left out is null. */
export type LogRecord = Record<string, string | number | boolean | null | undefined>;

function typeOf(id: string): ValueType {
  if (/(?<!UP)DATE$/.test(id)) return 'Date';
  if (id === 'RESULT') return 'Boolean';
  return /^(ID_|LINES_|NR_|ERRORS$|STEP_COPY$)|_NR$|_ROWS$/.test(id) ? 'Integer' : 'String';
}

const idField = ({ kind }: LogTable) => (kind === 'job' ? 'ID_JOB' : 'ID_BATCH');

/** Writes Kettle's log tables, on connections of their own that no transaction of the run holds. */
export class LogWriter {
  readonly #scope: ConnectionScope;
  readonly #log: Logger;

  constructor(scope: ConnectionScope, log: Logger) {
    this.#scope = scope;
    this.#log = log;
  }

  /** Records that a run has begun. Gives its batch id, and where the last good run's range ended. */
  begin(
    settings: LogTable,
    name: string,
    recordOf: (start: number | undefined) => LogRecord,
  ): Promise<{ batchId: number; start?: number }> {
    return this.#open(settings, async (table) => {
      const { database } = table;
      const start = await lastEnd(table, settings, name);
      const idColumn = settings.columns.get(idField(settings));
      let batchId = 0;
      database.usesTransactions = true;
      if (idColumn) {
        await database.execute({ sql: database.dialect.lockTable(table.name) });
        const sql = `SELECT MAX(${database.names.quote(idColumn)}) FROM ${table.name}`;
        batchId = Number((await queryIntegers(database, sql))[0] ?? -1) + 1;
      }
      await table.insert(
        ...rowsOf(settings, [{ ...recordOf(start), [idField(settings)]: batchId }]),
      );
      await database.commit();
      return { batchId, start };
    });
  }

  /** Replaces the record that `begin` wrote. With no batch id to find it by, it adds another. */
  end(settings: LogTable | undefined, record: LogRecord): Promise<void> {
    return this.#tolerate(settings, (table, own) => {
      const [rows, mappings] = rowsOf(own, [record]);
      const key = mappings[[...own.columns.keys()].indexOf(idField(own))] as Mapping | undefined;
      if (!key) return table.insert(rows, mappings);
      const values = mappings.filter((one) => one !== key);
      return table.update(rows, values, [
        { column: key.column, operator: '=', fields: [key.field] },
      ]);
    });
  }

  add(settings: LogTable | undefined, records: LogRecord[]): Promise<void> {
    return this.#tolerate(settings, (table, own) => table.insert(...rowsOf(own, records)));
  }

  /** As in Kettle, a run whose work is done does not fail for want of a log record. */
  async #tolerate(
    settings: LogTable | undefined,
    write: (table: Table, settings: LogTable) => Promise<void>,
  ) {
    if (!settings) return;
    try {
      await this.#open(settings, async (table) => {
        await write(table, settings);
        await this.#deleteOld(table, settings);
      });
    } catch (error) {
      this.#log.error(`the log table ${settings.table} could not be written: ${messageOf(error)}`);
    }
  }

  async #deleteOld({ database, name }: Table, { keptDays, columns }: LogTable): Promise<void> {
    const column = columns.get('LOGDATE') ?? columns.get('LOG_DATE');
    if (keptDays <= 0 || !column) return;
    const oldest = Math.round(currentTime(this.#scope.options) - keptDays * DAY);
    const sql = `DELETE FROM ${name} WHERE ${database.names.quote(column)} < ?`;
    await database.execute({ sql, parameters: [parameter('Date', oldest)] });
  }

  #open<T>(
    { connection, schema, table }: LogTable,
    work: (table: Table) => Promise<T>,
  ): Promise<T> {
    return withDatabase(connection, this.#scope, (database) =>
      work(new Table(database, schema, table)),
    );
  }
}

function rowsOf({ columns }: LogTable, records: LogRecord[]): [Batch, Mapping[]] {
  const ids = [...columns.keys()];
  const layout = new Layout(ids.map((id) => createField(id, typeOf(id))));
  const rows = records.map((record) => ids.map((id) => record[id] ?? null));
  return [
    Batch.fromRows(layout, rows),
    [...columns.values()].map((column, field) => ({ column, field })),
  ];
}

async function lastEnd(
  { database, name: table }: Table,
  { kind, columns }: LogTable,
  name: string,
) {
  const ids = ['ENDDATE', 'ERRORS', 'STATUS', kind === 'job' ? 'JOBNAME' : 'TRANSNAME', 'LOGDATE'];
  if (!ids.every((id) => columns.has(id))) return undefined;
  const [end, errors, status, named, logged] = ids.map((id) =>
    database.names.quote(columns.get(id)!),
  );
  const found = await database.query(
    `SELECT ${end} FROM ${table} WHERE ${errors} = 0 AND ${status} = 'end' AND ${named} = ? ` +
      `ORDER BY ${logged} DESC, ${end} DESC`,
    [parameter('String', name)],
    1,
  );
  if (found.length === 0) return undefined;
  return compileConversion(found.layout.fields[0], 'Date')(found.columns[0].get(0)) ?? undefined;
}
