// What the steps that change rows by key have in common.
import {
  keepsKeysApart,
  operandsOf,
  type Condition,
  type Mapping,
} from '../../../databases/conditions.js';
import { lookUp, type Match } from '../../../databases/lookup.js';
import type { Table } from '../../../databases/table.js';
import { failed } from '../../../errors.js';
import type { Batch } from '../../../rows/batch.js';
import { compileComparison } from '../../../values/comparison.js';
import { compileFormatter } from '../../../values/conversion.js';
import type { Fit, Refusal } from './write-rows.js';

export interface Change {
  conditions: Condition[];
  /** What an update writes. */
  updated: Mapping[];
}

/** Whether the rows can be looked up first and written afterwards, all at once. */
export async function changesFitSet(
  table: Table,
  rows: Batch,
  conditions: Condition[],
  written: Mapping[],
): Promise<Fit> {
  if (operandsOf(conditions).length === 0 || !keepsKeysApart(conditions, written)) return 'never';
  return (await table.takesKeyedSets()) ? table.tellsKeysApart(rows, conditions) : 'never';
}

export function lookUpStored(table: Table, rows: Batch, { conditions, updated }: Change) {
  return lookUp(table, rows, { conditions, columns: updated.map(({ column }) => column) });
}

/** Updates from the rows that differ from their match. Gives their number. */
export async function updateChanged(
  table: Table,
  rows: Batch,
  matches: (Match | undefined)[],
  change: Change,
): Promise<number> {
  const changed = (await compileChangeFinder(table, rows, change))(matches);
  await table.update(changed, change.updated, change.conditions);
  return changed.length;
}

/** Finds the rows that differ from their match, as earlier rows left it. */
export async function compileChangeFinder(table: Table, rows: Batch, { updated }: Change) {
  const types = await table.typesOf(updated.map(({ column }) => column));
  const tests = updated.map(({ field }, index) => ({
    values: rows.columns[field],
    withStored: compileComparison(types[index].field, rows.layout.fields[field]),
    withEarlier: compileComparison(rows.layout.fields[field]),
  }));
  return (matches: (Match | undefined)[]): Batch => {
    const lastWriters = new Map<Match, number>();
    const changed: number[] = [];
    matches.forEach((match, row) => {
      if (!match) return;
      const earlier = lastWriters.get(match);
      const differs = tests.some(({ values, withStored, withEarlier }, index) =>
        earlier === undefined
          ? withStored(match.values[index], values.get(row)) !== 0
          : withEarlier(values.get(earlier), values.get(row)) !== 0,
      );
      if (!differs) return;
      lastWriters.set(match, row);
      changed.push(row);
    });
    return rows.take(changed);
  };
}

export function refuseMissingKey(
  table: Table,
  rows: Batch,
  row: number,
  conditions: Condition[],
): Refusal {
  const keys = operandsOf(conditions).map(({ field }) => {
    const meta = rows.layout.fields[field];
    return [meta.name, compileFormatter(meta)(rows.columns[field].get(row)) ?? 'null'];
  });
  const shown = keys.map((pair) => pair.join(' = ')).join(', ');
  const error = failed(`the table ${table.name} has no row for the key ${shown}`);
  return { row, error, details: { fields: keys.map(([name]) => name).join(', ') } };
}
