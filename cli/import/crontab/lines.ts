import { Timetable } from '../../../operator/controllers/etlschedule/timetable.js';
import { unsupported } from '../../../runner/errors.js';

const ASSIGNMENT = /^([A-Za-z_]\w*)\s*=\s*(.*)$/s;
const FIELDS = /^(@\S+|\S+(?:\s+\S+){4})\s+(.*)$/s;

export interface CronLine {
  number: number;
  text: string;
  /** What the lines above it have set. */
  environment: ReadonlyMap<string, string>;
}

/** The lines that are neither comments nor settings. */
export function commandLines(crontab: string): CronLine[] {
  const lines: CronLine[] = [];
  let environment = new Map<string, string>();
  for (const [index, raw] of crontab.split(/\r\n?|\n/).entries()) {
    const text = raw.trim();
    if (text === '' || text.startsWith('#')) continue;
    const [, name, value] = ASSIGNMENT.exec(text) ?? [];
    // Cron takes a pair of quotes off a value, and expands nothing in it.
    if (name) environment = new Map(environment).set(name, value.replace(/^(["'])(.*)\1$/s, '$2'));
    else lines.push({ number: index + 1, text, environment });
  }
  return lines;
}

/** With `hasUser`, a user's name stands before the command, as in /etc/crontab. */
export function splitLine(text: string, hasUser: boolean): { schedule: string; command: string } {
  const [, times, rest] = FIELDS.exec(text) ?? [];
  if (!times) throw unsupported('it has no five time fields and a command');
  if (times === '@reboot') throw unsupported('@reboot is no time');
  const schedule = times.split(/\s+/).join(' ');
  new Timetable({ schedule });
  refuseSteppedStar(schedule);
  const command = hasUser ? rest.replace(/^\S+\s*/, '') : rest;
  if (
    command
      .replace(/\\./gs, '')
      .replace(/\s#[^'"]*$/, '')
      .includes('%')
  ) {
    throw unsupported('cron ends the command at a % that has no \\ before it');
  }
  return {
    schedule,
    command: command.replace(/\\(.)/gs, (pair, next) => (next === '%' ? '%' : pair)),
  };
}

function refuseSteppedStar(schedule: string): void {
  const [, , day = '*', , weekday = '*'] = schedule.split(' ');
  const both = [day, weekday];
  if (!both.includes('*') && both.some((field) => field.startsWith('*'))) {
    throw unsupported('cron wants both day fields to match here, and a CronJob either of them');
  }
}
