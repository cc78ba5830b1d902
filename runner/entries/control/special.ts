import { defineEntry } from '../../job/declaration.js';
import { readLogTables } from '../../kettle/log-tables.js';
import { choice, flag, group, integer } from '../../kettle/settings.js';
import {
  addTime,
  findZone,
  fromLocal,
  MINUTE,
  SECOND,
  toLocal,
  weekdayOf,
} from '../../values/calendar.js';
import { pause } from '../pause.js';

const schedule = group({
  unit: choice(
    'schedulerType',
    { 0: 'none', 1: 'interval', 2: 'day', 3: 'week', 4: 'month' },
    'none',
  ),
  intervalSeconds: integer('intervalSeconds', 0),
  intervalMinutes: integer('intervalMinutes', 0),
  hour: integer('hour', 0),
  minute: integer('minutes', 0),
  weekday: integer('weekDay', 0),
  day: integer('dayOfMonth', 0),
});

export default defineEntry({
  ids: ['SPECIAL'],
  summary: 'START, which may wait for a time and repeat its job, and DUMMY, which does nothing.',
  limits: ['A job that repeats never ends by itself. On Kubernetes, use an EtlSchedule instead.'],
  settings: { start: flag('start'), dummy: flag('dummy'), repeats: flag('repeat'), schedule },
  flow({ start, repeats, schedule }) {
    if (!start) return { marker: 'dummy', givesNoVerdict: true };
    const marker = schedule.unit === 'none' ? 'start' : undefined;
    return { marker, givesNoVerdict: true, repeats: repeats || undefined };
  },
  async run(entry) {
    const {
      settings,
      log,
      signal,
      assignment: { logged, closing },
    } = entry;
    const tables = readLogTables(entry.job.element, entry.variables, entry.options);
    if (tables) {
      const { logJobEnd, logJobStart } = await import('../../job/log-tables.js');
      if (!logged) entry.report.logged = await logJobStart(entry, tables);
      else if (closing) await logJobEnd(entry, tables, logged, closing);
    }
    if (closing || settings.schedule.unit === 'none') return true;
    const wait = timeToWait(settings.schedule, Date.now());
    log.basic(`Waiting ${Math.round(wait / SECOND)} s for the time that START is set to`);
    await pause(wait, signal);
    return true;
  },
});

function timeToWait(when: ReturnType<typeof schedule.read>, now: number): number {
  const { unit, hour, minute } = when;
  if (unit === 'none') return 0;
  if (unit === 'interval') return when.intervalMinutes * MINUTE + when.intervalSeconds * SECOND;
  const zone = findZone();
  const today = toLocal(now, zone);
  const weekday = today.day + when.weekday + 1 - weekdayOf(today.epochDay);
  const day = { day: today.day, week: weekday, month: when.day }[unit];
  const time = fromLocal({ ...today, day, hour, minute }, zone);
  return (time > now ? time : addTime(time, unit, 1, zone)) - now;
}
