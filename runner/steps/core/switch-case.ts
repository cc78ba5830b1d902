import { failed } from '../../errors.js';
import { fieldSetting } from '../../kettle/field-setting.js';
import { flag, group, list, text } from '../../kettle/settings.js';
import { sameName } from '../../kettle/transformation.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { compileFieldConversion, compileParser } from '../../values/conversion.js';
import { compileValueKey, type Key } from '../../values/keys.js';
import { trimText } from '../../values/text.js';
import type { Field } from '../../values/types.js';

export default defineStep({
  ids: ['SwitchCase'],
  summary: "Sends each row to the step that is listed for a field's value.",
  settings: {
    field: fieldSetting({
      name: 'fieldname',
      type: 'case_value_type',
      mask: 'case_value_format',
      decimalSymbol: 'case_value_decimal',
      groupingSymbol: 'case_value_group',
      length: [],
      precision: [],
      currencySymbol: [],
      trim: [],
    }),
    contains: flag('use_contains'),
    otherwise: text('default_target_step'),
    cases: list('cases/case', group({ value: text('value'), target: text('target_step') })),
  },
  targets: ({ cases, otherwise }) => [...cases.map(({ target }) => target), otherwise],
  fields: sameFields,
  initialise({ settings: { field, contains } }) {
    if (field.name === '') throw failed('it names no field to switch on');
    if (contains && field.type !== 'String') throw failed('only Strings can contain a case value');
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { field, cases, otherwise, contains } = step.settings;
    const input = await step.input.layout();
    const index = input.require(field.name);
    const convert = compileFieldConversion(input.fields[index], field);
    const keyOf = compileValueKey(field);
    const targetsByKey = groupTargets(field, cases);
    const fallback = step.output.targets.filter((target) => sameName(target, otherwise));
    const destinations = [...targetsByKey.values(), fallback];
    const choose = compileChoice([...targetsByKey.keys()], contains);
    for await (const batch of step.input) {
      const column = batch.columns[index];
      const choices = new Int32Array(batch.length);
      for (let row = 0; row < batch.length; row++) {
        try {
          choices[row] = choose(keyOf(convert(column.get(row)))) ?? targetsByKey.size;
        } catch (error) {
          step.reject(batch, row, error);
        }
      }
      await step.output.route(batch, destinations, choices);
    }
  },
});

/** A value that is listed several times goes to each of its targets. */
function groupTargets(field: Field, cases: readonly { value: string; target: string }[]) {
  const parse = compileParser(field);
  const keyOf = compileValueKey(field);
  const targetsByKey = new Map<Key, string[]>();
  for (const { value, target } of cases) {
    if (target === '') throw failed(`the case "${value}" has no target step`);
    const key = keyOf(parse(trimText(value) === '' ? '' : value));
    targetsByKey.set(key, [...new Set(targetsByKey.get(key)).add(target)]);
  }
  return targetsByKey;
}

function compileChoice(keys: readonly Key[], contains: boolean): (key: Key) => number | undefined {
  const positions = new Map(keys.map((key, position) => [key, position]));
  return (key) => {
    if (!contains || typeof key !== 'string') return positions.get(key);
    const position = keys.findIndex((part) => typeof part === 'string' && key.includes(part));
    return position < 0 ? undefined : position;
  };
}
