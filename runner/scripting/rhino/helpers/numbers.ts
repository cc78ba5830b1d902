import { failed } from '../../../errors.js';
import { quote, trimText } from '../../../values/text.js';
import { numberMask } from '../../compiled.js';
import { parseNumber } from '../../java/number-formats.js';
import { guarded, text, type Helpers } from './helper.js';

const ofNumber = (calculate: (value: number) => unknown, ifNull: unknown) =>
  guarded(1, (value) => calculate(Number(value)), ifNull);

/** Undefined where Kettle gives up, which it does on a locale that is not two letters. */
function maskOf(mask: unknown = '', locale?: unknown) {
  if (locale === undefined) return numberMask(text(mask));
  return text(locale).length === 2 ? numberMask(text(mask), text(locale).toLowerCase()) : undefined;
}

export const numberHelpers: Helpers = {
  abs: ofNumber(Math.abs, NaN),
  ceil: ofNumber(Math.ceil, NaN),
  floor: ofNumber(Math.floor, NaN),
  trunc: ofNumber(Math.floor, null),
  isNum: ofNumber((value) => !Number.isNaN(value), null),
  num2str: guarded(3, (value, mask, locale) => {
    if (Number.isNaN(Number(value)))
      throw failed(`num2str needs a number, not ${quote(text(value))}`);
    return maskOf(mask, locale)?.formatNumber(Number(value)) ?? '';
  }),
  str2num: guarded(
    3,
    (value, mask, locale) => {
      if (mask !== undefined && locale === undefined && text(value) === 'null') return null;
      const parser = maskOf(mask, locale);
      const digits = mask === undefined ? trimText(text(value), 'left') : text(value);
      return parser ? parseNumber(parser, digits) : 0;
    },
    NaN,
  ),
};
