import type { Condition } from '../../../databases/conditions.js';
import { failed } from '../../../errors.js';
import {
  choice,
  flag,
  group,
  integer,
  list,
  noEffect,
  text,
  type Settings,
} from '../../../kettle/settings.js';
import type { Batch } from '../../../rows/batch.js';
import { valuesOf } from '../../../rows/column.js';
import type { Layout } from '../../../rows/layout.js';
import type { Step } from '../../../transformation/step.js';
import { compileConversion } from '../../../values/conversion.js';
import { technicalKeySettings, withExtras } from './technical-keys.js';

export const dimensionSettings = {
  ...technicalKeySettings,
  updates: flag('update'),
  commitSize: integer('commit', 0),
  keys: list('fields/key', group({ field: text('name'), column: text('lookup') })),
  dateField: text('fields/date/name'),
  fromColumn: text('fields/date/from'),
  toColumn: text('fields/date/to'),
  /** In lookup mode `field` is the new name, and `kind` is a type that Kettle never uses. */
  attributes: list(
    'fields/field',
    group({ field: text('name'), column: text('lookup'), kind: text('update') }),
  ),
  keyName: text(['fields/return/rename', 'fields/return/name']),
  versionColumn: text('fields/return/version'),
  firstYear: integer('min_year', 1900),
  lastYear: integer('max_year', 2199),
  preloads: flag('preload_cache'),
  usesOtherStart: flag('use_start_date_alternative'),
  otherStart: choice(
    'start_date_alternative',
    ['none', 'sysdate', 'trans_start', 'null', 'column_value'],
    'none',
  ),
  startField: text('start_date_field_name'),
  tuning: noEffect('cache_size', 'useBatch', 'fields/return/use_autoinc'),
};

export type DimensionSettings = Settings<typeof dimensionSettings>;
export type DimensionStep = Step<DimensionSettings>;

export function startChoice({
  usesOtherStart,
  otherStart,
}: DimensionSettings): DimensionSettings['otherStart'] {
  return usesOtherStart ? otherStart : 'none';
}

export function naturalKey({ keys }: DimensionSettings, input: Layout): Condition[] {
  return keys.map(({ column, field }) => ({
    column,
    operator: '=',
    fields: [input.require(field)],
  }));
}

/** The conditions for the version that holds the date which `withDates` adds. */
export function dateRange(settings: DimensionSettings, input: Layout): Condition[] {
  const startMayBeNull = startChoice(settings) === 'null' || settings.otherStart === 'column_value';
  return [
    {
      column: settings.fromColumn,
      operator: startMayBeNull ? 'IS NULL OR <=' : '<=',
      fields: [input.size],
    },
    { column: settings.toColumn, operator: '>', fields: [input.size] },
  ];
}

export function datesOf(rows: Batch, field: number): (number | null)[] {
  const toDate = compileConversion(rows.layout.fields[field], 'Date');
  return valuesOf(rows.columns[field]).map((value) => toDate(value));
}

/** The rows, with the date at which each is looked up as a last field. */
export function withDates({ settings, run }: DimensionStep, rows: Batch): Batch {
  const position = settings.dateField === '' ? -1 : rows.layout.indexOf(settings.dateField);
  const dates =
    position < 0
      ? new Array<number | null>(rows.length).fill(run.startedAt)
      : datesOf(rows, position);
  if (dates.includes(null))
    throw failed('the date of a dimension row is null', { field: settings.dateField });
  return withExtras(rows, [['date', 'Date', dates]])[0];
}
