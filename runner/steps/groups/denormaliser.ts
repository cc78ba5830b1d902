import { failed } from '../../errors.js';
import { valueType } from '../../kettle/field-setting.js';
import { choice, expanded, group, integer, list, noEffect, text } from '../../kettle/settings.js';
import type { Variables } from '../../kettle/variables.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileConversion } from '../../values/conversion.js';
import { compileCompatibleFormatter } from '../../values/java-text.js';
import type { Field } from '../../values/types.js';
import * as aggregates from './aggregates/accumulators.js';
import { nullWinsMinimum, withZeroRule } from './aggregates/null-rules.js';
import { groupFieldsSetting } from './aggregates/settings.js';
import { KeyFields } from './keys/key-fields.js';
import { readGroups, UNGROUPED_INPUT_LIMIT } from './keys/read-groups.js';
import { createDefaultField } from '../../values/defaults.js';
import { counterField } from './counter-field.js';
import { positionsWithout, SummaryRows } from './summary-rows.js';

const DECIMAL128_DIGITS = 34;
const KINDS = ['-', 'SUM', 'AVERAGE', 'MIN', 'MAX', 'COUNT_ALL', 'CONCAT_COMMA'] as const;

const target = group({
  source: text('field_name'),
  key: expanded('key_value'),
  name: text('target_name'),
  type: valueType('target_type'),
  mask: text('target_format'),
  length: integer('target_length', -1),
  precision: integer('target_precision', -1),
  kind: choice('target_aggregation_type', KINDS, '-'),
  unused: noEffect(
    'target_decimal_symbol',
    'target_grouping_symbol',
    'target_currency_symbol',
    'target_null_string',
  ),
});
type Target = ReturnType<typeof target.read>;

export default defineStep({
  ids: ['Denormaliser'],
  summary: 'Turns the key-value rows of each group into one row with a field for each key.',
  limits: [UNGROUPED_INPUT_LIMIT],
  departures: [
    'Concatenation skips nulls, where Kettle writes the word "null".',
    'An average of BigNumbers that does not end is rounded to 34 digits, where Kettle crashes.',
  ],
  settings: {
    keyField: text('key_field'),
    groupFields: groupFieldsSetting,
    targets: list('fields/field', target),
  },
  needsAllRows: true,
  needsSortedInput: ({ groupFields }) => groupFields.length > 0,
  fields({ settings: { keyField, targets }, input, name: origin }) {
    const added = targets.map(({ name, type, length, precision }) =>
      createDefaultField(name, type, { length, precision, origin }),
    );
    return input.pick(keptFields(input, keyField, targets)).append(added);
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { keyField, groupFields, targets } = step.settings;
    const input = await step.input.layout();
    const kept = keptFields(input, keyField, targets);
    const rows = new SummaryRows(step, await step.outputLayout(), kept);
    const keyIndex = input.require(keyField);
    const keyText = compileCompatibleFormatter(input.fields[keyIndex]);
    const targetsOfKey = positionsByKey(targets);
    const sources = targets.map(({ source }) => input.require(source));
    const starts = targets.map((one) =>
      compileTarget(one, input.field(one.source), step.variables),
    );
    let open = starts.map((start) => start());
    await readGroups(step, KeyFields.named(input, groupFields), {
      add(batch, start, end) {
        for (let row = start; row < end; row++) {
          try {
            const fed = targetsOfKey.get(keyText(batch.columns[keyIndex].get(row))) ?? [];
            for (const i of fed) open[i].add(batch.columns[sources[i]].get(row));
          } catch (error) {
            step.reject(batch, row, error);
          }
        }
      },
      close(batch, row) {
        const results = open.map((accumulator) => accumulator.result());
        rows.add(batch, row, results);
        open = starts.map((start) => start());
      },
      flush: () => rows.flush(),
    });
  },
});

function keptFields(input: Layout, keyField: string, targets: Target[]): number[] {
  const key = input.require(keyField);
  const sources = targets.map(({ source }) => input.require(source));
  if (sources.includes(key)) throw failed('the key cannot be a value too', { field: keyField });
  return positionsWithout(input, [key, ...sources]);
}

function positionsByKey(targets: Target[]): Map<string | null, number[]> {
  const positions = new Map<string | null, number[]>();
  targets.forEach(({ key }, i) => positions.set(key, [...(positions.get(key) ?? []), i]));
  positions.delete('');
  return positions;
}

function compileTarget(target: Target, given: Field, variables: Variables): aggregates.Aggregate {
  const { type, mask } = target;
  const readsDate = mask !== '' && given.type === 'String' && ['Date', 'Timestamp'].includes(type);
  const source = readsDate ? { ...given, mask } : given;
  return withZeroRule(compileAggregate(target, source, variables), type, variables);
}

function compileAggregate({ kind, type }: Target, source: Field, variables: Variables) {
  const convert = compileConversion(source, type);
  switch (kind) {
    case 'SUM':
      return aggregates.sum(source, type);
    case 'AVERAGE':
      return aggregates.average(source, type, DECIMAL128_DIGITS);
    case 'MIN':
    case 'MAX': {
      const countsNull = kind === 'MAX' || nullWinsMinimum(variables);
      const isSkipped = countsNull ? undefined : (value: unknown) => value === null;
      const extreme = aggregates.extreme(source, kind === 'MAX' ? 1 : -1, isSkipped);
      return aggregates.mapResult(extreme, convert);
    }
    case 'COUNT_ALL':
      return aggregates.mapResult(
        aggregates.count(),
        compileConversion(counterField('', ''), type),
      );
    case 'CONCAT_COMMA':
      return aggregates.concatenation(source, ',', null);
    case '-':
      return aggregates.mapValues(
        aggregates.fold((_, value) => value),
        convert,
      );
  }
}
