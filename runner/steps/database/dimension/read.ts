import type { Condition } from '../../../databases/conditions.js';
import { lookUp, type Match } from '../../../databases/lookup.js';
import { preload } from '../../../databases/preloaded-lookup.js';
import type { Table } from '../../../databases/table.js';
import { Batch } from '../../../rows/batch.js';
import { ValueColumn } from '../../../rows/column.js';
import type { Layout } from '../../../rows/layout.js';
import { compileConversion } from '../../../values/conversion.js';
import { convertKeys } from '../common/lookup-keys.js';
import { dateRange, naturalKey, withDates, type DimensionStep } from './settings.js';
import { generatesKeys } from './technical-keys.js';

/** The technical key of the row that stands for "unknown". */
export function unknownKey(step: DimensionStep, table: Table): number {
  return generatesKeys(table, step.settings) ? table.database.dialect.generatedUnknownKey! : 0;
}

/** Lookup mode: adds the key and the fields of the version that holds each row's date. */
export async function readDimension(
  step: DimensionStep,
  table: Table,
  keyed: Layout,
): Promise<void> {
  const { keyColumn, attributes } = step.settings;
  const columns = [keyColumn, ...attributes.map(({ column }) => column)];
  const [key, ...types] = await table.database.inTurn(() => table.typesOf(columns));
  const output = keyed.append(
    types.map(({ field }, index) => ({
      ...field,
      name: attributes[index].field || field.name,
      origin: step.name,
    })),
  );
  const toInteger = compileConversion(key.field, 'Integer');
  const unknown = unknownKey(step, table);
  const find = await compileFinder(step, table, columns);
  for await (const batch of step.input) {
    const matches = await find(withDates(step, batch));
    const keys = matches.map((match) => (match ? toInteger(match.values[0]) : unknown));
    const values = types.map((_, index) =>
      matches.map((match) => match?.values[index + 1] ?? null),
    );
    await step.output.send(
      batch.extend(
        output,
        [keys, ...values].map((all) => new ValueColumn(all)),
      ),
    );
  }
}

type Finder = (dated: Batch) => Promise<(Match | undefined)[]>;

async function compileFinder(
  step: DimensionStep,
  table: Table,
  columns: string[],
): Promise<Finder> {
  const input = await step.input.layout();
  const key = naturalKey(step.settings, input);
  const [from, to] = dateRange(step.settings, input);
  if (!step.settings.preloads) {
    return (dated) => {
      step.metrics.input += dated.length;
      return table.database.inTurn(() =>
        lookUp(table, dated, { columns, conditions: [...key, from, to] }),
      );
    };
  }
  const range: Condition[] = [
    { ...from, operator: 'IS NULL OR <=' },
    { ...to, operator: 'IS NULL OR >' },
  ];
  const converted = await convertKeys(
    table,
    [...key, ...range],
    withDates(step, Batch.empty(input)).layout,
  );
  const preloaded = await preload(
    table,
    { columns, conditions: converted.conditions },
    converted.layout,
  );
  return (dated) => Promise.resolve(preloaded.find(converted.convert(dated)));
}
