import { OPERATORS, type Condition, type Mapping } from '../../../databases/conditions.js';
import { failed } from '../../../errors.js';
import {
  choice,
  derived,
  expanded,
  flag,
  group,
  list,
  text,
  type Setting,
} from '../../../kettle/settings.js';
import { parseInteger } from '../../../kettle/xml.js';
import type { Layout } from '../../../rows/layout.js';
import type { Variables } from '../../../kettle/variables.js';

/** Left as text, since its variable may not be set until the run. */
export const commitSetting = text('commit', '0');

/** `whenZero` is 1 where Kettle then commits each row, and Infinity where it commits once. */
export function commitSize(setting: string, variables: Variables, whenZero: number): number {
  const given = variables.expand(setting);
  const size = parseInteger(given, NaN);
  if (Number.isNaN(size)) throw failed(`the commit size "${given}" is not a number`);
  return size > 0 ? size : whenZero;
}

/** SQL in which variables are expanded if a flag says so. */
export function sqlSetting(expandFlag: string): Setting<string> {
  const parts = group({ sql: text('sql'), expands: flag(expandFlag) });
  return derived(parts, ({ sql, expands }, variables) => (expands ? variables.expand(sql) : sql));
}

/** The `<key>` list of the steps that find rows in a table. */
const keysSetting = list(
  'lookup/key',
  group({
    column: text('field'),
    operator: choice('condition', OPERATORS, '='),
    field: text('name'),
    secondField: text('name2'),
  }),
);
type KeySettings = ReturnType<typeof keysSetting.read>;

export function conditionsOf(keys: KeySettings, input: Layout): Condition[] {
  return keys.map(({ column, operator, field, secondField }) => {
    const names = operator === 'BETWEEN' ? [field, secondField] : [field];
    const fields = operator.startsWith('IS ') ? [] : names.map((name) => input.require(name));
    return { column, operator, fields };
  });
}

/** The `<value>` list of the steps that change rows. */
export const valuesSetting = list(
  'lookup/value',
  group({
    column: text('name'),
    field: text(['rename', 'name']),
    updates: flag('update', true),
  }),
);

export function mappingsOf(
  pairs: readonly { column: string; field: string }[],
  input: Layout,
): Mapping[] {
  return pairs.map(({ column, field }) => ({ column, field: input.require(field) }));
}

export const keyedTableSettings = {
  schema: expanded('lookup/schema'),
  table: expanded('lookup/table'),
  keys: keysSetting,
};

export const COMMITS_AFTER_SETS =
  'It commits at the end of the set of rows in which the commit size is reached, so a failure ' +
  'may keep more of the rows before it than in Kettle.';
