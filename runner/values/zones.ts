import { valueDefaults } from './defaults.js';

export interface Zone {
  readonly id: string;
  /** Present when the offset never changes. */
  readonly fixedOffset?: number;
  /** Milliseconds ahead of UTC at an instant. */
  offsetAt(instant: number): number;
}

/** A stretch of time short enough to hold at most one change of offset. */
interface Span {
  readonly before: number;
  readonly after: number;
  readonly changeAt: number;
}

const SPAN = 2 ** 29;
const MAX_CACHED_SPANS = 50_000;
/** Java knows no history before 1900, and uses today's standard offset there. */
const START_OF_HISTORY = Date.UTC(1900, 0, 1);
const LAST_INSTANT = 8e15;
/** Intl takes these for cities, with their history. */
const FIXED_HOURS = new Map(Object.entries({ EST: -5, MST: -7, HST: -10 }));

function fixedZone(id: string, offset: number): Zone {
  return { id, fixedOffset: offset, offsetAt: () => offset };
}

export const UTC = fixedZone('UTC', 0);
const GMT = fixedZone('GMT', 0);

/** `+hh:mm`, with the given separator. */
export function formatOffset(offset: number, separator = ':'): string {
  const minutes = Math.trunc(Math.abs(offset) / 60_000);
  const parts = [Math.trunc(minutes / 60), minutes % 60];
  const digits = parts.map((part) => String(part).padStart(2, '0'));
  return (offset < 0 ? '-' : '+') + digits.join(separator);
}

function readOffset(text: string): number | undefined {
  const match = /GMT([+-])(\d\d?)(?::?(\d\d))?(?::(\d\d))?$/.exec(text);
  if (!match) return undefined;
  const [, sign, hours, minutes = 0, seconds = 0] = match;
  const total = (Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds);
  return (sign === '-' ? 0 - total : total) * 1000;
}

function standardOffset(offsetAt: (instant: number) => number, instant: number): number {
  const year = new Date(instant).getUTCFullYear();
  return Math.min(offsetAt(Date.UTC(year, 0, 1)), offsetAt(Date.UTC(year, 6, 1)));
}

function measureSpan(start: number, offsetAt: (instant: number) => number): Span {
  let low = start;
  let high = start + SPAN;
  const before = offsetAt(low);
  const after = offsetAt(high);
  while (before !== after && high - low > 1) {
    const middle = (low + high) / 2;
    if (offsetAt(middle) === before) low = middle;
    else high = middle;
  }
  return { before, after, changeAt: high };
}

function regionZone(id: string, format: Intl.DateTimeFormat): Zone {
  const ask = (instant: number) => readOffset(format.format(Math.min(instant, LAST_INSTANT))) ?? 0;
  const earliest = standardOffset(ask, Date.now());
  const spans = new Map<number, Span>();
  return {
    id,
    offsetAt(instant) {
      if (instant < START_OF_HISTORY) return earliest;
      const index = Math.floor(instant / SPAN);
      let span = spans.get(index);
      if (!span) {
        if (spans.size >= MAX_CACHED_SPANS) spans.clear();
        spans.set(index, (span = measureSpan(index * SPAN, ask)));
      }
      return instant < span.changeAt ? span.before : span.after;
    },
  };
}

function createZone(id: string): Zone {
  if (/^(Etc\/)?(UTC|UCT|Universal|Zulu)$/.test(id)) return UTC;
  if (FIXED_HOURS.has(id)) return fixedZone(id, FIXED_HOURS.get(id)! * 3_600_000);
  const offset = id.startsWith('GMT') ? readOffset(id) : undefined;
  if (offset !== undefined) return fixedZone(`GMT${formatOffset(offset)}`, offset);
  if (/^([+-]|GMT$)/.test(id)) return GMT;
  try {
    const options = { timeZone: id, timeZoneName: 'longOffset' } as const;
    return regionZone(id, new Intl.DateTimeFormat('en-US', options));
  } catch {
    return GMT;
  }
}

const zones = new Map<string, Zone>();
let systemZoneId: string | undefined;

function processZoneId(): string {
  const named = process.env.TZ?.replace(/^:?(.*zoneinfo\/)?/, '');
  if (named && !named.startsWith('/')) return named;
  return (systemZoneId ??= new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC');
}

/** With no id, the default zone. As in Java, an unknown id is GMT. */
export function findZone(id?: string | null): Zone {
  const wanted = id || valueDefaults().timeZone || processZoneId();
  let zone = zones.get(wanted);
  if (!zone) zones.set(wanted, (zone = createZone(wanted)));
  return zone;
}

/** By how much daylight saving moves the clock at an instant. */
export function daylightSaving(zone: Zone, instant: number): number {
  const standard = standardOffset((at) => zone.offsetAt(at), instant);
  return Math.max(0, zone.offsetAt(instant) - standard);
}

/**
 * The instant at which a zone's clocks show `wall` (a local time, counted as if it were UTC).
 * As in Java, a repeated time is the later one, and a skipped time moves forward.
 */
export function instantOfWallTime(wall: number, zone: Zone): number {
  if (zone.fixedOffset !== undefined) return wall - zone.fixedOffset;
  const after = zone.offsetAt(wall + 86_400_000);
  if (zone.offsetAt(wall - after) === after) return wall - after;
  return wall - zone.offsetAt(wall - 86_400_000);
}
