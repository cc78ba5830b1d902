import { trimType } from '../../kettle/field-setting.js';
import {
  choice,
  expanded,
  expandedInteger,
  group,
  list,
  type Settings,
} from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import * as texts from '../../values/text-functions.js';
import { trimText } from '../../values/text.js';
import { rewriteStrings, ruleFields, ruleLayout, yesOrNo } from './string-rules.js';

type Operation = (text: string) => string | null;

/** Each key is Kettle 8's code and, after a bar, the label that Kettle 9 writes in its place. */
function operation(path: string, table: Record<string, Operation>) {
  const entries = Object.entries(table).flatMap(([codes, apply]) =>
    codes.split('|').map((code) => [code, apply] as const),
  );
  return choice<Operation | undefined>(
    path,
    { none: undefined, ...Object.fromEntries(entries) },
    undefined,
  );
}

const removing = (characters: RegExp) => (text: string) => text.replace(characters, '');

const rule = {
  ...ruleFields,
  trim: trimType('trim_type'),
  changeCase: operation('lower_upper', {
    lower: (text) => text.toLowerCase(),
    upper: (text) => text.toUpperCase(),
  }),
  padSide: choice('padding_type', ['none', 'left', 'right'], 'none'),
  filler: expanded('pad_char'),
  padLength: expandedInteger('pad_len', 0),
  capitalises: yesOrNo('init_cap'),
  escape: operation('mask_xml', {
    'escapexml|Escape XML': texts.escapeXml,
    'cdata|Use CDATA': texts.wrapInCdata,
    'unescapexml|Unescape XML': texts.unescapeXml,
    'escapesql|Escape SQL': texts.escapeSql,
    'escapehtml|Escape HTML': texts.escapeHtml,
    'unescapehtml|Unescape HTML': texts.unescapeHtml,
  }),
  digits: operation('digits', {
    'digits_only|only': texts.keepDigits,
    'remove_digits|remove': texts.removeDigits,
  }),
  removeSpecial: operation('remove_special_characters', {
    'cr|carriage return (CR)': removing(/\r/g),
    'lf|line feed (LF)': removing(/\n/g),
    'crlf|carriage return  & line feed|carriage return & line feed': removing(/[\r\n]/g),
    'tab|horizontal tab': removing(/\t/g),
    'espace|space': removing(/ /g),
  }),
};

type Rule = Settings<typeof rule>;

export default defineStep({
  ids: ['StringOperations'],
  summary: 'Trims, pads, escapes and cleans Strings, and changes their letter case.',
  settings: { rules: list('fields/field', group(rule)) },
  errorHop: true,
  fields({ settings: { rules }, input, name }) {
    let layout = ruleLayout(input, rules, name, 100);
    for (const { source, target, padSide, padLength } of rules) {
      const field = layout.field(source);
      if (target || padSide === 'none' || padLength <= field.length) continue;
      layout = layout.replace(layout.indexOf(source), { ...field, length: padLength });
    }
    return layout;
  },
  run: (step) =>
    rewriteStrings(step, {
      rules: step.settings.rules,
      compile: compileRule,
      errorCode: 'StringOperations001',
    }),
});

/** On the left, a filler of several characters is cut at its start. */
function compilePadding({ padSide, filler, padLength }: Rule): Operation | undefined {
  if (padSide === 'none' || filler === '' || padLength <= 0) return undefined;
  if (padSide === 'right') return (text) => text.padEnd(padLength, filler);
  const padding = filler.repeat(Math.ceil(padLength / filler.length));
  return (text) => (text.length < padLength ? (padding + text).slice(-padLength) : text);
}

function compileRule(rule: Rule): Operation {
  const operations = [
    (text: string) => trimText(text, rule.trim),
    rule.changeCase,
    compilePadding(rule),
    rule.capitalises ? texts.initCap : undefined,
    rule.escape,
    rule.digits,
    rule.removeSpecial,
  ].filter((one) => one !== undefined);
  // Nothing more is done to text that has become empty, not even padding.
  return (text) => operations.reduce<string | null>((value, apply) => value && apply(value), text);
}
