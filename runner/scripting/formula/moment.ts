import {
  DAY,
  epochDayOf,
  findZone,
  fromLocal,
  toLocal,
  type LocalTime,
} from '../../values/calendar.js';
import { valueDefaults } from '../../values/defaults.js';
import { compileJavaText } from '../../values/java-text.js';
import { ROUNDING } from '../../values/rounding.js';
import { dateMask } from '../compiled.js';
import { DATE_STYLES, patternsOf, stylePattern, STYLES, TIME_STYLES } from '../java/date-styles.js';
import { add, big, divide, floor, multiply, subtract, toDouble, type Decimal } from './decimal.js';

/** As a number, a date counts days from 1 January 1900. */
const SERIAL_ZERO = epochDayOf(1900, 1, 1);

const ISO_MASKS = [
  'yyyy-MM-dd',
  'yyyy-MM-dd HH:mm:ss',
  "yyyy-MM-dd'T'HH:mm:ss.SSSZ",
  'HH:mm:ss',
  'HH:mm',
];

/** Put after both mask and text, so that a mask must read the whole text. */
const END = '\u0001';

/** A date or a time. Its kind steers how it turns into text and into a number. */
export class Moment {
  readonly millis: number;
  readonly kind: 'field' | 'date' | 'time' | 'both';

  constructor(millis: number, kind: Moment['kind']) {
    this.millis = millis;
    this.kind = kind;
  }

  static ofSerial(serial: Decimal, kind: Moment['kind'] = 'both'): Moment {
    const days = floor(serial);
    const millisecond = toDouble(
      big(multiply(subtract(serial, days), DAY)).setScale(0, ROUNDING.halfUp),
    );
    return new Moment(
      fromLocal({ year: 1900, month: 1, day: 1 + toDouble(days), millisecond }, findZone()),
      kind,
    );
  }

  /** Midnight. Parts out of range roll over. */
  static ofDate(year: number, month: number, day: number): Moment {
    return new Moment(fromLocal({ year, month, day }, findZone()), 'date');
  }

  /** Reads ISO forms, and Java's styles for the run's locale and for the United States. */
  static parse(text: string): Moment | undefined {
    if (!/\d/.test(text)) return undefined;
    const locales = new Set([valueDefaults().locale, 'en_US']);
    for (const locale of locales) {
      for (const mask of [...ISO_MASKS, ...styledMasks(locale)]) {
        const millis = dateMask(mask + END, { locale, lenient: false }).parse(text + END);
        if (millis !== undefined) return new Moment(millis, 'both');
      }
    }
    return undefined;
  }

  get local(): LocalTime {
    return toLocal(this.millis, findZone());
  }

  get serial(): Decimal {
    const { epochDay, offset } = this.local;
    const fraction = divide(this.millis + offset - epochDay * DAY, DAY);
    return this.kind === 'time' ? fraction : add(epochDay - SERIAL_ZERO, fraction);
  }

  toString(): string {
    if (this.kind === 'field') return compileJavaText('Date')(this.millis) ?? '';
    if (this.kind === 'time')
      return dateMask(stylePattern(TIME_STYLES, STYLES.MEDIUM)).format(this.millis);
    const tables = this.kind === 'date' ? [DATE_STYLES] : [DATE_STYLES, TIME_STYLES];
    return dateMask(tables.map((table) => stylePattern(table, STYLES.FULL)).join(' ')).format(
      this.millis,
    );
  }
}

function styledMasks(locale: string): string[] {
  const [dates, times] = [DATE_STYLES, TIME_STYLES].map((table) => patternsOf(table, locale) ?? []);
  return [
    ...times.map((time, style) => `${dates[style]} ${time}`),
    ...dates,
    ...times.slice(STYLES.MEDIUM),
  ];
}
