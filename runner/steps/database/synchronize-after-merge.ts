import { allRows, keysOf, type Mapping } from '../../databases/conditions.js';
import type { Table } from '../../databases/table.js';
import { failed } from '../../errors.js';
import { expanded, flag, group, noEffect, text } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import { valuesOf } from '../../rows/column.js';
import { sameFields } from '../../transformation/declaration.js';
import { compileConversion } from '../../values/conversion.js';
import {
  changesFitSet,
  lookUpStored,
  refuseMissingKey,
  updateChanged,
  type Change,
} from './common/changes.js';
import { defineDatabaseStep } from './common/define.js';
import { DeleteGuard } from './common/delete-guard.js';
import {
  commitSetting,
  commitSize,
  conditionsOf,
  keyedTableSettings,
  mappingsOf,
  valuesSetting,
} from './common/settings.js';
import { compileTableChoice, nameFromField } from './common/tables.js';
import { writeRows, type Written } from './common/write-rows.js';

interface Plan extends Change {
  inserted: Mapping[];
  operationField: number;
  codes: { insert: string; update: string; delete: string };
  looksUp: boolean;
  guard?: DeleteGuard;
}

export default defineDatabaseStep({
  ids: ['SynchronizeAfterMerge'],
  summary: 'Inserts, updates or deletes each row, as a field such as that of MergeRows says.',
  departures: [
    'The commit size counts inserts, updates and deletes together.',
    'Rows pass on in the order in which they came, and a rejected row does not pass on as well.',
  ],
  settings: {
    ...keyedTableSettings,
    values: valuesSetting,
    commit: commitSetting,
    looksUp: flag('perform_lookup'),
    tableIsInField: flag('tablename_in_field'),
    tableField: text('tablename_field'),
    operationField: text('operation_order_field'),
    codes: group({
      insert: expanded('order_insert'),
      update: expanded('order_update'),
      delete: expanded('order_delete'),
    }),
    tuning: noEffect('use_batch'),
  },
  errorHop: true,
  writes: true,
  deletesRows: true,
  fields: sameFields,
  initialise: (step) => ({
    size: commitSize(step.settings.commit, step.variables, 1),
    guard: DeleteGuard.of(step),
  }),
  async run(step, database, { size, guard }) {
    if (!(await step.input.hasRows())) return;
    const { schema, table, tableIsInField, tableField, keys, values, codes, looksUp } =
      step.settings;
    const input = await step.input.layout();
    const name = tableIsInField ? nameFromField(input, tableField) : table;
    const choose = compileTableChoice(step, database, schema, name);
    const inserted = mappingsOf(values, input);
    const plan: Plan = {
      ...{ inserted, codes, looksUp, guard },
      updated: inserted.filter((_, index) => values[index].updates),
      conditions: conditionsOf(keys, input),
      operationField: input.require(step.settings.operationField),
    };
    await writeRows(step, database, {
      commitSize: guard ? Infinity : size,
      errorCode: 'SUYNC001',
      // With one table and no key twice, the order of the operations cannot matter.
      async fitsSet(rows) {
        const parts = await choose(rows);
        if (parts.length > 1 || new Set(keysOf(rows, plan.conditions)).size < rows.length)
          return false;
        return changesFitSet(parts[0][0], rows, plan.conditions, inserted);
      },
      write: async (rows) => synchronize((await choose(rows))[0][0], rows, plan),
    });
  },
});

function operationsOf(rows: Batch, { operationField }: Plan): string[] {
  const field = rows.layout.fields[operationField];
  const operations = valuesOf(rows.columns[operationField]).map(compileConversion(field, 'String'));
  if (operations.includes(null)) throw failed('it names no operation', { field: field.name });
  return operations as string[];
}

async function synchronize(table: Table, rows: Batch, plan: Plan): Promise<Written> {
  const { codes, conditions, looksUp, guard } = plan;
  const operations = operationsOf(rows, plan);
  await guard?.watch(table);
  const stored = allRows(rows).filter((row) => operations[row] !== codes.insert);
  const found = looksUp ? await lookUpStored(table, rows.take(stored), plan) : [];
  const matches = new Map(stored.map((row, index) => [row, found[index]]));
  const isMissing = (row: number) => looksUp && matches.has(row) && !matches.get(row);
  const marked = (code: string) =>
    stored.filter((row) => operations[row] === code && !isMissing(row));

  const deletes = codes.delete === codes.update ? [] : marked(codes.delete);
  const deleted = await table.delete(rows.take(deletes), conditions);
  const updates = marked(codes.update);
  let updated = updates.length;
  if (looksUp) {
    const own = updates.map((row) => matches.get(row));
    updated = await updateChanged(table, rows.take(updates), own, plan);
  } else {
    await table.update(rows.take(updates), plan.updated, conditions);
  }
  const inserts = rows.filter((row) => !matches.has(row));
  await table.insert(inserts, plan.inserted);

  return {
    passed: rows.filter((row) => !isMissing(row)),
    refused: stored.filter(isMissing).map((row) => refuseMissingKey(table, rows, row, conditions)),
    input: found.length,
    output: inserts.length,
    updated: updated + deletes.length,
    check: () => guard?.count(table, deleted),
  };
}
