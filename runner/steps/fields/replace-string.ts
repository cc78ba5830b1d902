import { expanded, flag, group, list, text, type Settings } from '../../kettle/settings.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { EditableRow } from '../../transformation/edit-rows.js';
import { compileFormatter } from '../../values/conversion.js';
import { compileJavaRegex, quoteJavaRegex, translateReplacement } from '../../values/java-regex.js';
import { rememberLast } from '../../values/remember.js';
import { rewriteStrings, ruleFields, ruleLayout, yesOrNo } from './string-rules.js';

const rule = {
  ...ruleFields,
  isRegex: yesOrNo('use_regex'),
  search: expanded('replace_string'),
  replacement: expanded('replace_by_string'),
  replacesWithNothing: flag('set_empty_string'),
  replacementField: text('replace_field_by_string'),
  wholeWord: yesOrNo('whole_word'),
  caseSensitive: yesOrNo('case_sensitive'),
  unicode: yesOrNo('is_unicode'),
};

type Rule = Settings<typeof rule>;

export default defineStep({
  ids: ['ReplaceString'],
  summary: 'Replaces each occurrence of a text or a pattern in Strings.',
  settings: { rules: list('fields/field', group(rule)) },
  errorHop: true,
  fields: ({ settings, input, name }) => ruleLayout(input, settings.rules, name),
  run: (step) =>
    rewriteStrings(step, {
      rules: step.settings.rules,
      compile: compileRule,
      isChained: true,
      errorCode: 'ReplaceString001',
    }),
});

function compileReplacement(rule: Rule, input: Layout): (row: EditableRow) => string | null {
  if (rule.replacesWithNothing) return () => '';
  if (rule.replacementField === '') return () => rule.replacement;
  const index = input.require(rule.replacementField);
  const format = compileFormatter(input.fields[index]);
  return (row) => format(row.get(index));
}

function compileRule(rule: Rule, input: Layout) {
  const search = rule.isRegex ? rule.search : quoteJavaRegex(rule.search);
  const pattern = rule.wholeWord ? `\\b${search}\\b` : search;
  const flags = (rule.caseSensitive ? '' : 'i') + (rule.unicode ? 'U' : '');
  const anywhere = compileJavaRegex(pattern, { flags: `${flags}g` });
  const whole = compileJavaRegex(pattern, { flags, whole: true });
  const replacementOf = compileReplacement(rule, input);
  // `$1` and `\` are special even where the search is literal, but are read only at a match.
  const translate = rememberLast((java: string) => translateReplacement(java, anywhere));
  return (value: string, row: EditableRow): string | null => {
    if (value.search(anywhere) < 0) return value;
    const replacement = replacementOf(row);
    if (replacement === null) return whole.test(value) ? null : value;
    return value.replace(anywhere, translate(replacement));
  };
}
