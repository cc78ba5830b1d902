import { groupRows } from '../../../databases/conditions.js';
import type { Database } from '../../../databases/database.js';
import { Table } from '../../../databases/table.js';
import { failed } from '../../../errors.js';
import type { Batch } from '../../../rows/batch.js';
import type { Layout } from '../../../rows/layout.js';
import type { Step } from '../../../transformation/step.js';
import { compileTextOf } from './text-of.js';
import { requireRollback } from './write-rows.js';

/** A table that a step writes to. */
export function openTable(
  step: Step,
  database: Database,
  schema: string,
  name: string,
): Promise<Table> {
  return database.inTurn(() => checkedTable(step, database, schema, name));
}

async function checkedTable(
  step: Step,
  database: Database,
  schema: string,
  name: string,
): Promise<Table> {
  const table = new Table(database, schema, name);
  if (step.run.options.atomic) await requireRollback(table, 'an atomic run');
  return table;
}

export type TableNamer = (rows: Batch, row: number) => string;

export function nameFromField(input: Layout, field: string): TableNamer {
  const textOf = compileTextOf(input, field);
  return (rows, row) => {
    const name = textOf(rows, row);
    if (!name) throw failed('the name of the table is empty', { field });
    return name;
  };
}

/** Deals rows to their tables, keeping the order within each. */
export function compileTableChoice(
  step: Step,
  database: Database,
  schema: string,
  name: string | TableNamer,
): (rows: Batch) => Promise<[Table, Batch][]> {
  const tables = new Map<string, Table>();
  const tableOf = async (one: string) => {
    if (!tables.has(one)) tables.set(one, await checkedTable(step, database, schema, one));
    return tables.get(one)!;
  };
  return async (rows) => {
    if (typeof name === 'string') return [[await tableOf(name), rows]];
    const parts: [Table, Batch][] = [];
    for (const [one, positions] of groupRows(rows, (row) => name(rows, row))) {
      parts.push([await tableOf(one), rows.take(positions)]);
    }
    return parts;
  };
}
