import { expandedInteger, group, list } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { rewriteStrings, ruleFields, ruleLayout } from './string-rules.js';

export default defineStep({
  ids: ['StringCut'],
  summary: 'Takes a part of a String by position, counted from the start or from the end.',
  settings: {
    rules: list(
      'fields/field',
      group({
        ...ruleFields,
        from: expandedInteger('cut_from', 0),
        to: expandedInteger('cut_to', 0),
      }),
    ),
  },
  errorHop: true,
  fields: ({ settings, input, name }) => ruleLayout(input, settings.rules, name, 100),
  run: (step) =>
    rewriteStrings(step, {
      rules: step.settings.rules,
      compile:
        ({ from, to }) =>
        (text) =>
          text === '' ? text : cut(text, from, to),
      errorCode: 'StringCut001',
    }),
});

/** Counting from the end, `from` is the position nearer the end. Mixed signs cut nothing. */
function cut(text: string, from: number, to: number): string | null {
  if (from >= 0 && to >= 0) {
    if (from > text.length || to < from) return null;
    return to === 0 ? text : text.slice(from, to);
  }
  if (from > 0 || to >= 0) return text;
  return -from > text.length || from < to ? null : text.slice(to, text.length + from);
}
