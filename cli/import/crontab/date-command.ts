import type { TimeValue } from '../../../operator/api/etlschedule-spec.js';
import { unsupported } from '../../../runner/errors.js';

/** What `date` prints: its format is that of strftime. */
export interface DateOutput extends Omit<TimeValue, 'mask'> {
  format: string;
}

const MASKS: Record<string, string | undefined> = {
  ...{ Y: 'yyyy', y: 'yy', m: 'MM', d: 'dd', j: 'DDD', H: 'HH', I: 'hh', M: 'mm', S: 'ss' },
  ...{ '-m': 'M', '-d': 'd', '-j': 'D', '-H': 'H', '-I': 'h', '-M': 'm', '-S': 's' },
  ...{ b: 'MMM', h: 'MMM', B: 'MMMM', a: 'EEE', A: 'EEEE', p: 'a', u: 'u', z: 'Z' },
  ...{ F: 'yyyy-MM-dd', T: 'HH:mm:ss', R: 'HH:mm', D: 'MM/dd/yy' },
};

const UNITS = { year: 'y', month: 'mo', week: 'w', day: 'd', hour: 'h', min: 'min' };
const SHIFT =
  /^(?:(last|next)[- ]|([-+]?) ?(\d{1,4}) ?)?(year|month|week|day|hour|min)(?:ute)?s?( ago)?\b ?/;
const NAMED_DAYS = { yesterday: '-1 day', tomorrow: '+1 day', today: '', now: '' };

const PERIOD_FORMATS: [TimeValue['startOf'], RegExp][] = [
  ['Day', /^(%F|%Y(-?)%m\2%d)$/],
  ['Month', /^%Y(-?)%m(?:\1)01$/],
  ['Year', /^%Y(-?)01(?:\1)01$/],
];

/** `relative` is the text of `-d`. `base` is another date that stood at its start. */
export function dateOutput(format: string, relative: string, base?: DateOutput): DateOutput {
  const startOf = base && PERIOD_FORMATS.find(([, shape]) => shape.test(base.format))?.[0];
  if (base && (!startOf || base.offset)) {
    throw unsupported('only the start of this day, month or year can stand inside `date -d`');
  }
  return { format, startOf, offset: offsetOf(relative) || undefined };
}

function offsetOf(relative: string): string {
  const words = relative.toLowerCase().split(/\s+/);
  const plain = words.map((word) => NAMED_DAYS[word as 'now'] ?? word);
  let offset = '';
  for (let rest = plain.filter(Boolean).join(' '); rest !== '';) {
    const [whole, near, sign, count = '1', unit, ago] = SHIFT.exec(rest) ?? [];
    if (!whole) throw unsupported(`the date "${relative.trim()}" is not a fixed shift from now`);
    const isBack = (near === 'last' || sign === '-') !== Boolean(ago);
    offset += `${isBack ? '-' : '+'}${count}${UNITS[unit as 'day']}`;
    rest = rest.slice(whole.length);
  }
  return offset;
}

/** The Java mask that prints what a strftime format does. */
export function maskOf(format: string): string {
  let mask = '';
  for (const [, code, literal] of format.matchAll(/%(-?[^%]|$)|((?:[^%]|%%)+)/gs)) {
    const part = literal ? quote(literal.replaceAll('%%', '%')) : MASKS[code];
    if (!part) throw unsupported(`no date mask does what %${code} does`);
    if (!literal && mask.endsWith(part[0]))
      throw unsupported(`a mask cannot repeat %${code} at once`);
    mask += part;
  }
  return mask;
}

function quote(literal: string): string {
  const doubled = literal.replaceAll("'", "''");
  return /[a-z]/i.test(literal) ? `'${doubled}'` : doubled;
}
