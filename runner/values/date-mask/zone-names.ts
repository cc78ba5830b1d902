import { HOUR } from '../calendar.js';
import { daylightSaving, formatOffset, type Zone } from '../zones.js';

/** Intl's long name less " Standard Time", hours from UTC, and Java's short names. */
type Row = readonly [region: string, hours: number, standard: string, daylight?: string];

/** Where two regions share a short name, parsing takes the first. */
const ROWS: readonly Row[] = [
  ['Coordinated Universal', 0, 'UTC'],
  ['Greenwich Mean', 0, 'GMT'],
  ['British', 0, 'GMT', 'BST'],
  ['Eastern', -5, 'EST', 'EDT'],
  ['Central', -6, 'CST', 'CDT'],
  ['Mountain', -7, 'MST', 'MDT'],
  ['Pacific', -8, 'PST', 'PDT'],
  ['Alaska', -9, 'AKST', 'AKDT'],
  ['Hawaii-Aleutian', -10, 'HST', 'HDT'],
  ['Atlantic', -4, 'AST', 'ADT'],
  ['Newfoundland', -3.5, 'NST', 'NDT'],
  ['Brasilia', -3, 'BRT', 'BRST'],
  ['Amazon', -4, 'AMT', 'AMST'],
  ['Argentina', -3, 'ART', 'ARST'],
  ['Uruguay', -3, 'UYT', 'UYST'],
  ['Chile', -4, 'CLT', 'CLST'],
  ['Colombia', -5, 'COT'],
  ['Peru', -5, 'PET'],
  ['Ecuador', -5, 'ECT'],
  ['Venezuela', -4, 'VET'],
  ['Western European', 0, 'WET', 'WEST'],
  ['Central European', 1, 'CET', 'CEST'],
  ['Eastern European', 2, 'EET', 'EEST'],
  ['Moscow', 3, 'MSK', 'MSD'],
  ['West Africa', 1, 'WAT'],
  ['Central Africa', 2, 'CAT'],
  ['South Africa', 2, 'SAST'],
  ['East Africa', 3, 'EAT'],
  ['Israel', 2, 'IST', 'IDT'],
  ['India', 5.5, 'IST'],
  ['Irish', 1, 'IST'],
  ['Arabian', 3, 'AST'],
  ['Gulf', 4, 'GST'],
  ['Pakistan', 5, 'PKT'],
  ['Indochina', 7, 'ICT'],
  ['Western Indonesia', 7, 'WIB'],
  ['China', 8, 'CST', 'CDT'],
  ['Taipei', 8, 'CST'],
  ['Hong Kong', 8, 'HKT'],
  ['Singapore', 8, 'SGT'],
  ['Malaysia', 8, 'MYT'],
  ['Philippine', 8, 'PHT'],
  ['Japan', 9, 'JST'],
  ['Korean', 9, 'KST'],
  ['Australian Western', 8, 'AWST'],
  ['Australian Central', 9.5, 'ACST', 'ACDT'],
  ['Australian Eastern', 10, 'AEST', 'AEDT'],
  ['New Zealand', 12, 'NZST', 'NZDT'],
];

interface ZoneName {
  readonly short: string;
  readonly long: string;
  readonly offset: number;
}

/** Java leaves "Standard" out where the short name has no S for it. */
function javaName([region, hours, standard, daylight]: Row, isDaylight: boolean): ZoneName {
  if (isDaylight && daylight) {
    const season = daylight.endsWith('DT') ? 'Daylight' : 'Summer';
    return { short: daylight, long: `${region} ${season} Time`, offset: (hours + 1) * HOUR };
  }
  const long = `${region}${/ST$|MSK/.test(standard) ? ' Standard' : ''} Time`;
  return { short: standard, long, offset: hours * HOUR };
}

const NAMES = ROWS.flatMap((row) => [javaName(row, false), javaName(row, true)]);
const ownNames = new Map<Zone, readonly ZoneName[]>();

/** Java names a zone by today's rules, whatever the date. */
function lookUpNames(zone: Zone): readonly ZoneName[] {
  const { id, fixedOffset } = zone;
  if (fixedOffset !== undefined) {
    const long = NAMES.find((name) => name.short === id)?.long ?? id;
    return [{ short: id, long, offset: fixedOffset }];
  }
  const format = new Intl.DateTimeFormat('en-US', { timeZone: id, timeZoneName: 'long' });
  const year = new Date().getUTCFullYear();
  const seasons = [Date.UTC(year, 0, 1), Date.UTC(year, 6, 1)];
  const [winter, summer] = seasons.sort((a, b) => zone.offsetAt(a) - zone.offsetAt(b));
  return [winter, summer].map((instant, season) => {
    const long = format.format(instant).replace(/^.*?, /, '');
    const region = long.replace(/( Standard| Daylight| Summer)? Time$/, '');
    const row = ROWS.find(([name]) => name === region);
    const offset = zone.offsetAt(instant);
    return row
      ? javaName(row, season === 1)
      : { short: `GMT${formatOffset(offset)}`, long, offset };
  });
}

function namesOfZone(zone: Zone): readonly ZoneName[] {
  let names = ownNames.get(zone);
  if (!names) ownNames.set(zone, (names = lookUpNames(zone)));
  return names;
}

export function zoneName(zone: Zone, instant: number): ZoneName {
  return namesOfZone(zone)[daylightSaving(zone, instant) > 0 ? 1 : 0];
}

/** Finds the zone name at `index`. The names of `zone` itself come first. */
export function matchZoneName(text: string, index: number, zone: Zone) {
  const rest = text.slice(index, index + 50).toUpperCase();
  for (const { short, long, offset } of [...namesOfZone(zone), ...NAMES]) {
    const name = [long, short].find((candidate) => rest.startsWith(candidate.toUpperCase()));
    if (name) return { offset, end: index + name.length };
  }
  return undefined;
}
