import { failed } from '../../errors.js';
import { expanded, flag, group, list, parsed, text, type Settings } from '../../kettle/settings.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { editRows, type RowEditor } from '../../transformation/edit-rows.js';
import { compileNullTest } from '../../values/conversion.js';
import { compileReplacement, type Replacement } from './replacement.js';

function replacement(textTag: string, maskTag: string, emptyTag: string) {
  return {
    text: parsed(textTag, (value, variables) => (value ? variables.expand(value) : null)),
    mask: expanded(maskTag),
    isEmptyString: flag(emptyTag),
  };
}

function namedReplacements(path: string, emptyTag: string) {
  return list(path, group({ name: text('name'), ...replacement('value', 'mask', emptyTag) }));
}

const settings = {
  choosesFields: flag('selectFields'),
  choosesTypes: flag('selectValuesType'),
  forAll: group(replacement('replaceAllByValue', 'replaceAllMask', 'setEmptyStringAll')),
  byType: namedReplacements('valuetypes/valuetype', 'set_type_empty_string'),
  byField: namedReplacements('fields/field', 'set_empty_string'),
};

export default defineStep({
  ids: ['IfNull'],
  summary: 'Replaces nulls: in chosen fields, in fields of chosen types, or in all.',
  departures: ['An empty String set on a field of another type is null, where Kettle fails later.'],
  settings,
  errorHop: true,
  fields: sameFields,
  run: (step) => editRows(step, (input) => compileEditor(step.settings, input), 'IFNULL001'),
});

function chooseFields(chosen: Settings<typeof settings>, input: Layout): [number, Replacement][] {
  const { choosesFields, choosesTypes, forAll, byType, byField } = chosen;
  if (choosesFields) {
    if (byField.length === 0) throw failed('it is to replace in chosen fields, and lists none');
    return byField.map((one) => [input.require(one.name), one]);
  }
  if (choosesTypes && byType.length === 0) throw failed('it is to replace by type, and lists none');
  return input.fields.flatMap(({ type }, index): [number, Replacement][] => {
    const isDate = type === 'Date' || type === 'Timestamp';
    const general = isDate ? { ...forAll, isEmptyString: false } : { ...forAll, mask: '' };
    const found = choosesTypes ? byType.findLast(({ name }) => name === type) : general;
    return found ? [[index, found]] : [];
  });
}

function compileEditor(chosen: Settings<typeof settings>, input: Layout): RowEditor {
  const edits = chooseFields(chosen, input).map(([index, given]) => {
    const field = input.fields[index];
    return { index, isNull: compileNullTest(field), value: compileReplacement(field, given) };
  });
  return (row) => {
    for (const { index, isNull, value } of edits) {
      if (isNull(row.get(index))) row.set(index, value());
    }
  };
}
