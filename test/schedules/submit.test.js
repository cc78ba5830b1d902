import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { pastTicks } from '../../dist/cli/schedules/backfill.js';
import { jobFromTemplate, readTemplate } from '../../dist/cli/schedules/template.js';
import { Timetable } from '../../dist/operator/controllers/etlschedule/timetable.js';
import { folderWith } from '../support/run.js';

const NOW = Date.parse('2024-11-01');
const template = await readTemplate('examples/cronjob/template.yaml');
const jobFor = (flags) => jobFromTemplate(template, { timeZone: 'Europe/Berlin', ...flags }, NOW);
const firedAt = (time) => `any-${Date.parse(time) / 60_000}`;

test('the scheduled time names the run, and gives its parameters and clock', () => {
  const timeParam = { DAY: '-1d:yyyy-MM-dd', FROM: '-2h:HH:mm', UNTIL: 'HH:mm' };
  const { metadata, spec } = jobFor({
    jobName: firedAt('2024-06-01T23:30Z'),
    timeParam,
    pinClock: true,
  });
  assert.equal(metadata.name, 'extract-day-2024-06-01t2330z');
  assert.deepEqual(spec.parameters, { DAY: '2024-06-01', FROM: '23:30', UNTIL: '01:30' });
  assert.deepEqual(
    [spec.pinnedClock, spec.timeZone],
    ['2024-06-01T23:30:00.000Z', 'Europe/Berlin'],
  );
  assert.equal(jobFor({ at: '2024-06-02T01:30' }).metadata.name, metadata.name);
});

test('a daily run has one name when the clocks repeat its time', () => {
  for (const time of ['2024-10-27T00:30Z', '2024-10-27T01:30Z']) {
    assert.equal(
      jobFor({ jobName: firedAt(time), daily: true }).metadata.name,
      'extract-day-2024-10-27',
    );
  }
});

test('each run by hand is a new one, but not each pod of its Job', () => {
  const nameFor = (jobName) => jobFor({ jobName }).metadata.name;
  assert.notEqual(nameFor(), nameFor());
  assert.equal(nameFor('by-hand'), nameFor('by-hand'));
});

test('a misspelt field of a template is refused with its line', async () => {
  const text =
    'kind: EtlJob\nmetadata: {name: a}\nspec:\n  file: a.kjb\n  source: {inline: {}}\n  placement: {step: Auto}\n';
  const file = path.join(folderWith({ 'job.yaml': text }), 'job.yaml');
  await assert.rejects(readTemplate(file), {
    message: /spec.placement.step: there is no/,
    place: { file, line: 6 },
  });
});

test('a backfill takes only past ticks, and not too many', () => {
  const ticks = (schedule, from, to) => pastTicks(new Timetable({ schedule }), from, to, NOW);
  assert.deepEqual(
    ticks('0 2 * * *', '2024-10-30', '9999-12-31').map(({ id }) => id),
    ['2024-10-30', '2024-10-31'],
  );
  assert.throws(() => ticks('0 2 * * *', '2024-11-01', '2024-11-02'), /has no past tick/);
  assert.throws(() => ticks('* * * * *', '2024-10-01', '2024-10-31'), /at most 10000 ticks/);
});
