import { failed } from '../../errors.js';
import { expanded, flag, group, list, text, type Settings } from '../../kettle/settings.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { editRows, type RowEditor } from '../../transformation/edit-rows.js';
import { compileCellParser } from '../../values/cell-parser.js';
import { compileFormatter, compileNullTest } from '../../values/conversion.js';
import { compileJavaRegex, countGroups } from '../../values/java-regex.js';
import { createField, type Field } from '../../values/types.js';
import { parsedField } from './parsed-field.js';

const settings = {
  pattern: text('script'),
  expands: flag('usevar'),
  source: text('matcher'),
  resultField: expanded('resultfieldname'),
  capturesGroups: flag('allowcapturegroups'),
  replacesFields: flag('replacefields'),
  flags: group({
    i: flag('caseinsensitive'),
    x: flag('comment'),
    s: flag('dotall'),
    m: flag('multiline'),
    u: flag('unicode'),
    d: flag('unix'),
  }),
  isCanonical: flag('canoneq'),
  groups: list('fields/field', group(parsedField)),
};

type Evaluation = Settings<typeof settings>;

export default defineStep({
  ids: ['RegexEval'],
  summary: 'Tells whether a whole value matches a pattern, and can make fields of its groups.',
  limits: ['With canonical equivalence, text is matched and captured in its composed form (NFC).'],
  settings,
  errorHop: true,
  fields: ({ settings, input, name }) => placeFields(settings, input, name).layout,
  initialise({ settings: { pattern, expands, flags, isCanonical }, variables }) {
    const letters = Object.entries(flags).flatMap(([letter, isSet]) => (isSet ? letter : []));
    const source = expands ? variables.expand(pattern) : pattern;
    return compileJavaRegex(isCanonical ? source.normalize() : source, {
      whole: true,
      flags: letters.join(''),
    });
  },
  run: (step, regex) =>
    editRows(step, (input) => compileEditor(step.settings, input, regex), 'REGEX001'),
});

/** Positions are -1 for what has no name. */
function placeFields(evaluation: Evaluation, input: Layout, origin?: string) {
  let layout = input;
  function place(field: Field): number {
    if (field.name === '') return -1;
    const index = evaluation.replacesFields ? layout.indexOf(field.name) : -1;
    if (index < 0) return (layout = layout.append([{ ...field, origin }])).size - 1;
    layout = layout.replace(index, { ...field, name: layout.fields[index].name, origin });
    return index;
  }
  const result = place(createField(evaluation.resultField, 'Boolean'));
  const groups = evaluation.capturesGroups
    ? evaluation.groups.map(({ field }) => place(field))
    : [];
  return { layout, result, groups };
}

function compileEditor(evaluation: Evaluation, input: Layout, regex: RegExp): RowEditor {
  const { result, groups } = placeFields(evaluation, input);
  if (result < 0 && !evaluation.capturesGroups) throw failed('it names no result field');
  const index = input.require(evaluation.source);
  const isNull = compileNullTest(input.fields[index]);
  const textOf = compileFormatter(input.fields[index]);
  const groupCount = evaluation.capturesGroups ? countGroups(regex) : 0;
  const captures = groups.flatMap((to, position) => {
    const { field, ...rules } = evaluation.groups[position];
    const oldText = compileFormatter(input.fields.at(to) ?? field);
    return to < 0
      ? []
      : { to, number: position + 1, oldText, parse: compileCellParser(field, rules) };
  });
  return (row) => {
    const value = row.get(index);
    const hasValue = !isNull(value);
    if (hasValue && groupCount !== groups.length) {
      throw failed(`its pattern has ${groupCount} groups, and it lists ${groups.length} fields`);
    }
    const subject = textOf(value) ?? '';
    const match = hasValue
      ? regex.exec(evaluation.isCanonical ? subject.normalize() : subject)
      : null;
    for (const { to, number, oldText, parse } of captures) {
      // A field that is replaced keeps its value where its group took no part.
      const captured = match?.[number] ?? oldText(row.get(to));
      if (hasValue || captured !== null) row.set(to, parse(captured));
    }
    if (result >= 0) row.set(result, match !== null);
  };
}
