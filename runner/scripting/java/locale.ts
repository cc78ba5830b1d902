import { findZone, type Zone } from '../../values/calendar.js';
import { valueDefaults } from '../../values/defaults.js';
import { daylightSaving } from '../../values/zones.js';
import { constructible, type JavaClasses } from './class.js';
import type { JavaDate } from './dates.js';
import { numberOf, stringOf } from './values.js';

export class Locale {
  readonly #language: string;
  readonly #country: string;

  constructor(language: unknown, country: unknown = '') {
    this.#language = stringOf(language).toLowerCase();
    this.#country = stringOf(country).toUpperCase();
  }

  getLanguage(): string {
    return this.#language;
  }

  getCountry(): string {
    return this.#country;
  }

  equals(other: unknown): boolean {
    return other instanceof Locale && other.toString() === this.toString();
  }

  toString(): string {
    return this.#country === '' ? this.#language : `${this.#language}_${this.#country}`;
  }
}

function localeOf(name: unknown): Locale {
  const [language, country] = stringOf(name).split(/[_-]/);
  return new Locale(language, country);
}

const LOCALES = {
  ...{ ROOT: 'en', ENGLISH: 'en', US: 'en_US', UK: 'en_GB', CANADA: 'en_CA', FRENCH: 'fr' },
  ...{ FRANCE: 'fr_FR', CANADA_FRENCH: 'fr_CA', GERMAN: 'de', GERMANY: 'de_DE', ITALIAN: 'it' },
  ...{ ITALY: 'it_IT', JAPANESE: 'ja', JAPAN: 'ja_JP', KOREAN: 'ko', KOREA: 'ko_KR' },
  ...{ CHINESE: 'zh', CHINA: 'zh_CN', SIMPLIFIED_CHINESE: 'zh_CN', TAIWAN: 'zh_TW' },
};

export class TimeZone {
  readonly zone: Zone;

  constructor(zone: Zone) {
    this.zone = zone;
  }

  getID(): string {
    return this.zone.id;
  }

  getOffset(instant: unknown): number {
    return this.zone.offsetAt(numberOf(instant));
  }

  getRawOffset(): number {
    const now = Date.now();
    return this.zone.offsetAt(now) - daylightSaving(this.zone, now);
  }

  inDaylightTime(date: JavaDate): boolean {
    return daylightSaving(this.zone, date.millis) !== 0;
  }
}

export const localeClasses: JavaClasses = {
  'java.util.Locale': constructible(Locale, {
    ...Object.fromEntries(Object.entries(LOCALES).map(([key, name]) => [key, localeOf(name)])),
    getDefault: () => localeOf(valueDefaults().locale),
    forLanguageTag: localeOf,
  }),
  'java.util.TimeZone': {
    type: TimeZone,
    statics: {
      getDefault: () => new TimeZone(findZone()),
      getTimeZone: (id: unknown) => new TimeZone(findZone(stringOf(id))),
    },
  },
};
