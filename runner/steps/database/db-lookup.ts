import { keysOf } from '../../databases/conditions.js';
import { lookUp, type Lookup, type Match } from '../../databases/lookup.js';
import { preload } from '../../databases/preloaded-lookup.js';
import { Table } from '../../databases/table.js';
import { failed } from '../../errors.js';
import { valueType } from '../../kettle/field-setting.js';
import { flag, group, integer, list, text, type Settings } from '../../kettle/settings.js';
import type { Batch, Row } from '../../rows/batch.js';
import { ValueColumn } from '../../rows/column.js';
import type { Layout } from '../../rows/layout.js';
import type { Step } from '../../transformation/step.js';
import { compileFieldConversion } from '../../values/conversion.js';
import { defaultFormats } from '../../values/defaults.js';
import type { Key } from '../../values/keys.js';
import { createField, type Field } from '../../values/types.js';
import { defineDatabaseStep } from './common/define.js';
import { convertKeys } from './common/lookup-keys.js';
import { conditionsOf, keyedTableSettings } from './common/settings.js';

const LARGEST_CACHE = 1_000_000;

const settings = {
  ...keyedTableSettings,
  values: list(
    'lookup/value',
    group({
      column: text('name'),
      name: text(['rename', 'name']),
      fallback: text('default'),
      type: valueType('type'),
    }),
  ),
  orderBy: text('lookup/orderby'),
  failsOnSeveral: flag('lookup/fail_on_multiple'),
  dropsMisses: flag('lookup/eat_row_on_failure'),
  caches: flag('cache'),
  loadsAll: flag('cache_load_all'),
  cacheSize: integer('cache_size', 0),
};
type Own = Settings<typeof settings>;
type Finder = (rows: Batch) => Promise<(Match | undefined)[]>;

export default defineDatabaseStep({
  ids: ['DBLookup'],
  summary: 'Adds fields from the first row of a table that matches the keys.',
  limits: [`The cache holds at most ${LARGEST_CACHE} keys, unless it loads the whole table.`],
  departures: [
    'Rows are looked up in sets, so a row does not see what later steps wrote for the rows just before it.',
  ],
  settings,
  errorHop: true,
  fields: ({ settings, input, name }) =>
    input.append(settings.values.map((value) => declaredField(value, name))),
  async run(step, database) {
    if (!(await step.input.hasRows())) return;
    const input = await step.input.layout();
    const table = new Table(database, step.settings.schema, step.settings.table);
    const added = await returnedFields(step, table);
    const output = input.append(added);
    const fallbacks = step.settings.values.map(({ fallback }, index) =>
      fallback
        ? compileFieldConversion(createField(added[index].name, 'String'), added[index])(fallback)
        : null,
    );
    const find = await compileFinder(step, table, input);
    for await (const batch of step.input) {
      const matches = await findOrReject(step, table, batch, find);
      const rows = matches.map((match, row) => chooseValues(step, batch, row, match, fallbacks));
      const kept = rows.filter((row) => row !== undefined);
      const columns = added.map((_, index) => new ValueColumn(kept.map((row) => row[index])));
      await step.output.send(
        batch.filter((row) => rows[row] !== undefined).extend(output, columns),
      );
    }
  },
});

function declaredField({ name, type }: Own['values'][number], origin: string): Field {
  return createField(name, type, { ...defaultFormats(type), origin });
}

/** A value keeps its column's type, whatever type the step declares. */
async function returnedFields({ settings: { values }, name }: Step<Own>, table: Table) {
  const types = await table.database.inTurn(() =>
    table.typesOf(values.map(({ column }) => column)),
  );
  return values.map((value, index) => {
    const { field } = types[index];
    return field.type === value.type
      ? declaredField(value, name)
      : { ...field, name: value.name, origin: name };
  });
}

async function compileFinder(step: Step<Own>, table: Table, input: Layout): Promise<Finder> {
  const { keys, values, orderBy, caches, loadsAll, cacheSize } = step.settings;
  const converted = await convertKeys(table, conditionsOf(keys, input), input);
  const lookup: Lookup = {
    conditions: converted.conditions,
    columns: values.map(({ column }) => column),
    orderBy,
  };
  if (caches && loadsAll && keys.every(({ operator }) => operator !== 'LIKE')) {
    const preloaded = await preload(table, lookup, converted.layout);
    step.metrics.input += preloaded.rowCount;
    return (rows) => Promise.resolve(preloaded.find(converted.convert(rows)));
  }
  const { database } = table;
  const ask: Finder = async (rows) => {
    const matches = await database.inTurn(() =>
      database.attempt(() => lookUp(table, rows, lookup)),
    );
    step.metrics.input += (caches ? [...new Set(matches)] : matches).filter(Boolean).length;
    return matches;
  };
  const size = Math.min(cacheSize > 0 ? cacheSize : Infinity, LARGEST_CACHE);
  const find = caches ? withCache(ask, lookup, size) : ask;
  return async (rows) => find(converted.convert(rows));
}

/** Misses are remembered too. The oldest keys go first. */
function withCache(ask: Finder, { conditions }: Lookup, size: number): Finder {
  const cache = new Map<Key, Match | undefined>();
  return async (rows) => {
    const keys = keysOf(rows, conditions);
    const unknown = keys.flatMap((key, row) => (cache.has(key) ? [] : row));
    const found = unknown.length > 0 ? await ask(rows.take(unknown)) : [];
    unknown.forEach((row, index) => cache.set(keys[row], found[index]));
    const matches = keys.map((key) => cache.get(key));
    for (const key of cache.keys()) {
      if (cache.size <= size) break;
      cache.delete(key);
    }
    return matches;
  };
}

/** If a set fails it is halved until the rows at fault are found. Those are null. */
async function findOrReject(
  step: Step,
  table: Table,
  batch: Batch,
  find: Finder,
  [start, end] = [0, batch.length],
): Promise<(Match | undefined | null)[]> {
  try {
    return await find(batch.slice(start, end));
  } catch (error) {
    if (!table.database.isUsable) throw error;
    if (end - start === 1) {
      step.reject(batch, start, error, { code: 'DBLOOKUPD001' });
      return [null];
    }
  }
  const middle = (start + end) >> 1;
  const first = await findOrReject(step, table, batch, find, [start, middle]);
  return first.concat(await findOrReject(step, table, batch, find, [middle, end]));
}

/** Undefined for a row that does not pass on. */
function chooseValues(
  step: Step<Own>,
  batch: Batch,
  row: number,
  match: Match | undefined | null,
  fallbacks: Row,
): Row | undefined {
  const { failsOnSeveral, dropsMisses } = step.settings;
  if (match?.hasOthers && failsOnSeveral) {
    step.reject(batch, row, failed('more than one row of the table matches'), {
      code: 'DBLOOKUPD001',
    });
  } else if (match) {
    return match.values;
  } else if (match === undefined && !dropsMisses) {
    if (!step.hasErrorHop) return fallbacks;
    step.reject(batch, row, failed('No lookup found'), { code: 'DBL001' });
  }
  return undefined;
}
