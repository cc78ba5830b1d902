import { findZone } from '../values/calendar.js';
import { compileDateMask, type DateMask, type DateMaskOptions } from '../values/date-mask.js';
import { valueDefaults } from '../values/defaults.js';
import { compileJavaRegex } from '../values/java-regex.js';
import { compileNumberMask, type NumberMask } from '../values/number-mask.js';

// Scripts pass patterns and masks as text on every row, so what they compile to is remembered.

const MOST_REMEMBERED = 1000;

/** Remembers by a text and a variant of it. Two lookups beat joining them into one key. */
function createCache<T>(): (variant: string, text: string, compile: () => T) => T {
  const variants = new Map<string, Map<string, T>>();
  return (variant, text, compile) => {
    let known = variants.get(variant);
    if (!known) variants.set(variant, (known = new Map<string, T>()));
    let compiled = known.get(text);
    if (compiled === undefined) {
      if (known.size >= MOST_REMEMBERED) known.clear();
      known.set(text, (compiled = compile()));
    }
    return compiled;
  };
}

const searches = createCache<RegExp>();
const wholeMatches = createCache<RegExp>();
const dateMasks = createCache<DateMask>();
const numberMasks = createCache<NumberMask>();

export function regexOf(pattern: string, flags = ''): RegExp {
  const regex = searches(flags, pattern, () => compileJavaRegex(pattern, { flags }));
  regex.lastIndex = 0;
  return regex;
}

export function wholeRegexOf(pattern: string, flags = ''): RegExp {
  return wholeMatches(flags, pattern, () => compileJavaRegex(pattern, { flags, whole: true }));
}

/** Lenient unless told otherwise, as Java's SimpleDateFormat is. */
export function dateMask(mask: string, options: DateMaskOptions = {}): DateMask {
  const { locale = valueDefaults().locale, timeZone = findZone().id, lenient = true } = options;
  const compile = () => compileDateMask(mask, { ...options, lenient });
  return dateMasks(`${locale} ${timeZone} ${lenient}`, mask, compile);
}

/** Parses the number at the start of a text, as Java's DecimalFormat does. */
export function numberMask(mask = '', locale = valueDefaults().locale): NumberMask {
  return numberMasks(locale, mask, () => compileNumberMask(mask, { locale, lenient: true }));
}
