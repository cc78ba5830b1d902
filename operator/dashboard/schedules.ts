import type { EtlJob } from '../api/etljob.js';
import type { EtlSchedule } from '../api/etlschedule.js';
import { addDays, dayOfWall } from '../controllers/etlschedule/timetable.js';
import { DAY_STATES, daysOf, type Days, type DayState } from './days.js';
import { html, type Content, type Html } from './html.js';
import { facts, link, nameColumns, readiness, table, timeOf, toneOf, type Page } from './parts.js';
import { runsTable } from './runs.js';

const RECENT_DAYS = 21;
const MONTHS = 4;
const WEEKDAYS = ['Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa', 'Su'];
const MONTH_NAME = new Intl.DateTimeFormat('en', {
  month: 'long',
  year: 'numeric',
  timeZone: 'UTC',
});

export function schedulesPage(schedules: EtlSchedule[]): Page {
  const list = table(
    schedules,
    {
      ...nameColumns('schedules', schedules),
      State: ({ status }) => readiness(status.conditions).badge,
      Schedule: cronLineOf,
      [`The last ${RECENT_DAYS} days`]: recentDays,
      'Last success': ({ status }) => status.lastSuccess?.tick,
      'Next run': ({ status }) => timeOf(status.nextRun?.scheduledAt),
    },
    'There are no schedules.',
  );
  const body = html`<h1>Schedules</h1>
    <section>${list}${schedules.length > 0 && legend()}</section>`;
  return { title: 'Schedules', section: 'schedules', body };
}

export function schedulePage(schedule: EtlSchedule, runs: EtlJob[]): Page {
  const { metadata, spec, status } = schedule;
  const { badge, message } = readiness(status.conditions);
  const days = daysOf(schedule, Date.now());
  const months = days && countDown(MONTHS).map((back) => month(days, back));
  const body = html`<h1>${metadata.name} ${badge}</h1>
    <p class="message">${message}</p>
    ${facts({
      Namespace: metadata.namespace,
      Schedule: cronLineOf(schedule),
      File: spec.template.spec.file,
      After: spec.after?.map(({ name }) => [link('schedules', schedule, name), ' ']),
      'Last success': status.lastSuccess?.tick,
      'Next run': timeOf(status.nextRun?.scheduledAt),
    })}
    ${
      months &&
      html`<section>
        <div class="months">${months}</div>
        ${legend()}
      </section>`
    }
    <section>
      <h2>Runs</h2>
      ${runsTable(runs)}
    </section>`;
  return { title: metadata.name, section: 'schedules', body };
}

function cronLineOf({ spec }: EtlSchedule): Html {
  return html`<code>${spec.schedule}</code> ${spec.timeZone}`;
}

function countDown(length: number): number[] {
  return Array.from({ length }, (_, index) => length - 1 - index);
}

function lookOf(state?: DayState): string {
  return state ? (toneOf(state) ?? state.toLowerCase()) : '';
}

function dayCell({ stateOf, today }: Days, day: string, label?: number): Html {
  const state = stateOf(day);
  const title = state ? `${day}: ${state}` : day;
  const current = day === today ? 'date' : 'false';
  return html`<span class="day ${lookOf(state)}" title="${title}" aria-current="${current}"
    >${label}</span
  >`;
}

function recentDays(schedule: EtlSchedule): Content {
  const days = daysOf(schedule, Date.now());
  if (!days) return undefined;
  const cells = countDown(RECENT_DAYS).map((back) => dayCell(days, addDays(days.today, -back)));
  return html`<div class="strip">${cells}</div>`;
}

function month(days: Days, monthsBack: number): Html {
  const today = new Date(days.today);
  const [year, index] = [today.getUTCFullYear(), today.getUTCMonth() - monthsBack];
  const first = new Date(Date.UTC(year, index, 1));
  const length = new Date(Date.UTC(year, index + 1, 0)).getUTCDate();
  const blanks = Array.from({ length: (first.getUTCDay() + 6) % 7 }, () => html`<span></span>`);
  const cells = Array.from({ length }, (_, offset) =>
    dayCell(days, dayOfWall(Date.UTC(year, index, offset + 1)), offset + 1),
  );
  const weekdays = WEEKDAYS.map((name) => html`<small>${name}</small>`);
  return html`<div>
    <h2>${MONTH_NAME.format(first)}</h2>
    <div class="month">${weekdays}${blanks}${cells}</div>
  </div>`;
}

function legend(): Html {
  const keys = DAY_STATES.map(
    (state) => html`<span class="day ${lookOf(state)}"></span><small>${state}</small>`,
  );
  return html`<p class="strip legend">${keys}</p>`;
}
