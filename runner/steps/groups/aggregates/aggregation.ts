import type { Variables } from '../../../kettle/variables.js';
import type { Batch } from '../../../rows/batch.js';
import { ConstantColumn, type Column } from '../../../rows/column.js';
import type { Layout } from '../../../rows/layout.js';
import { compileNullTest } from '../../../values/conversion.js';
import { isNumeric } from '../../../values/type-names.js';
import { createField, type Field, type Value, type ValueType } from '../../../values/types.js';
import { createDefaultField } from '../../../values/defaults.js';
import { counterField } from '../counter-field.js';
import {
  average,
  concatenation,
  count,
  countDistinct,
  extreme,
  fold,
  sum,
  type Aggregate,
} from './accumulators.js';
import { nullWinsMinimum, withZeroRule } from './null-rules.js';
import { isCount, isCumulative, picksValue, type AggregateSetting } from './settings.js';
import { interpolated, nearestRank, percentile, standardDeviation } from './statistics.js';

/** With no rows, a field may be missing from the layout and yet be no error. */
export function fieldOrBlank(layout: Layout, name: string): Field {
  return layout.indexOf(name) < 0 ? createField(name, 'String') : layout.field(name);
}

function resultType({ kind }: AggregateSetting, { type }: Field): ValueType {
  if (isCount(kind)) return 'Integer';
  if (picksValue(kind)) return type;
  if (kind.startsWith('CONCAT_')) return 'String';
  if (kind === 'CUM_AVG') return type === 'BigNumber' ? type : 'Number';
  return ['SUM', 'AVERAGE', 'CUM_SUM'].includes(kind) && isNumeric(type) ? type : 'Number';
}

/** The result field of a GroupBy that gives a row for each group: sized like its subject. */
export function sizedResultField(setting: AggregateSetting, input: Layout, origin: string): Field {
  const { name, kind } = setting;
  const subject = fieldOrBlank(input, setting.subject);
  if (isCount(kind)) return counterField(name, origin);
  if (picksValue(kind)) return { ...subject, name, lazy: undefined };
  const { length, precision } = subject;
  return createDefaultField(name, resultType(setting, subject), { length, precision, origin });
}

/** The result field elsewhere: it has its subject's mask. */
export function maskedResultField(setting: AggregateSetting, input: Layout, origin: string): Field {
  const subject = fieldOrBlank(input, setting.subject);
  const field = isCount(setting.kind)
    ? counterField(setting.name, origin)
    : createDefaultField(setting.name, resultType(setting, subject), { origin });
  return input.indexOf(setting.subject) < 0 ? field : { ...field, mask: subject.mask };
}

export interface AggregationContext {
  input: Layout;
  variables: Variables;
  /** MemoryGroupBy differs from GroupBy in what it makes of empty text and of no values. */
  inMemory: boolean;
}

/** An aggregate, with the column of each batch that it reads. */
export interface BoundAggregate {
  start: Aggregate;
  columnOf: (batch: Batch) => Column;
}

export function bindAggregate(
  setting: AggregateSetting,
  result: Field,
  context: AggregationContext,
): BoundAggregate {
  const { input, variables } = context;
  if (setting.kind === 'COUNT_ANY') {
    return { start: count(), columnOf: (batch) => new ConstantColumn(null, batch.length) };
  }
  const index = input.require(setting.subject);
  const aggregate = compileAggregate(setting, input.fields[index], result.type, context);
  const start = isCumulative(setting.kind)
    ? aggregate
    : withZeroRule(aggregate, result.type, variables);
  return { start, columnOf: (batch) => batch.columns[index] };
}

function compileAggregate(
  { kind, parameter }: AggregateSetting,
  subject: Field,
  type: ValueType,
  { variables, inMemory }: AggregationContext,
): Aggregate {
  const isNull = compileNullTest(subject);
  const isAbsent = inMemory ? isNull : (value: Value) => value === null;
  switch (kind) {
    case 'SUM':
    case 'CUM_SUM':
      return sum(subject, type);
    case 'AVERAGE':
      return average(subject, type);
    case 'CUM_AVG':
      if (subject.type !== 'Integer') return average(subject, type);
      return sum(subject, 'Integer', (total, rows) => Number(total) / rows);
    case 'MEDIAN':
      return percentile(subject, '50', interpolated);
    case 'PERCENTILE':
      return percentile(subject, parameter, interpolated);
    case 'PERCENTILE_NEAREST_RANK':
      return percentile(subject, parameter, nearestRank);
    case 'STD_DEV':
      return standardDeviation(subject, 0);
    case 'STD_DEV_SAMPLE':
      return standardDeviation(subject, 1);
    case 'MIN':
      return extreme(subject, -1, nullWinsMinimum(variables) ? undefined : isAbsent);
    case 'MAX':
      return extreme(subject, 1);
    case 'COUNT_ALL':
      return count(isNull);
    case 'COUNT_ANY':
      return count();
    case 'COUNT_DISTINCT':
      return countDistinct(subject, inMemory ? 0 : null);
    case 'CONCAT_COMMA':
      return concatenation(subject, ', ', '');
    case 'CONCAT_STRING':
      return concatenation(subject, parameter, '');
    case 'FIRST':
      return fold((first, value) => (first === null && !isAbsent(value) ? value : first));
    case 'LAST':
      return fold((last, value) => (isAbsent(value) ? last : value));
    case 'FIRST_INCL_NULL':
      return fold((first) => first);
    case 'LAST_INCL_NULL':
      return fold((_, value) => value);
  }
}
