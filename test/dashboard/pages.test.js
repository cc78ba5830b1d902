import assert from 'node:assert/strict';
import { test } from 'node:test';
import { daysOf } from '../../dist/operator/dashboard/days.js';
import { html } from '../../dist/operator/dashboard/html.js';
import { repositoryPage } from '../../dist/operator/dashboard/repositories.js';
import { RunGraphs } from '../../dist/operator/dashboard/run-graphs.js';
import { addDays } from '../../dist/operator/controllers/etlschedule/timetable.js';

const metadata = { namespace: 'etl', name: 'orders', creationTimestamp: '2024-06-02T12:00:00Z' };

function statesFrom(firstDay, count, spec, status) {
  const { stateOf } = daysOf({ metadata, spec, status }, Date.parse('2024-06-12T20:00:00Z'));
  return Array.from({ length: count }, (_, index) => stateOf(addDays(firstDay, index)) ?? '-').join(
    ' ',
  );
}

test('values stay text, in elements and in attributes', () => {
  const text = `"'><b>&😀`;
  const safe = '&quot;&apos;&gt;&lt;b&gt;&amp;😀';
  assert.equal(
    html`<i title="${text}">${[text, 0, false]}</i>`.markup,
    `<i title="${safe}">${safe}0</i>`,
  );
});

test('a calendar leaves out days off, and marks the days that have no record', () => {
  const schedule = '0 2 * * 1-5';
  const ledger = [
    { from: '2024-06-03', to: '2024-06-03', outcome: 'Failed', schedule },
    { from: '2024-06-05', to: '2024-06-10', outcome: 'Succeeded', schedule },
  ];
  const lastRun = { tick: '2024-06-13', phase: 'Running' };
  assert.equal(
    statesFrom('2024-06-02', 13, { schedule, timeZone: 'Asia/Tokyo' }, { ledger, lastRun }),
    '- Failed Missing Succeeded Succeeded Succeeded - - Succeeded Missing Missing Running -',
  );
});

test('a day of many ticks shows the worst of them', () => {
  const schedule = '* * * * *';
  const ledger = [
    { from: '2024-06-03T00:00', to: '2024-06-05T09:59', outcome: 'Succeeded', schedule },
    { from: '2024-06-05T10:00', to: '2024-06-05T10:00', outcome: 'Missed', schedule },
    { from: '2024-06-05T10:01', to: '2024-06-06T00:00', outcome: 'Succeeded', schedule },
  ];
  assert.equal(statesFrom('2024-06-04', 3, { schedule }, { ledger }), 'Succeeded Missed Succeeded');
  assert.equal(daysOf({ metadata, spec: { schedule: 'often' }, status: {} }, 0), undefined);
});

test('a sub-job has a graph of its own, and its JOB entry runs for as long as it does', () => {
  const drawing = (file, name, calls) => ({
    file,
    nodes: [{ name, type: 'X', x: 0, y: 0, calls }],
    edges: [],
  });
  const diagrams = [
    drawing('a.kjb', 'Sub', 'b.kjb'),
    drawing('b.kjb', 'Load', 'c.ktr'),
    drawing('c.ktr', 'Tea 🍵'),
  ];
  const startedAt = '2024-06-01T02:00:00Z';
  const entries = [
    { name: 'Sub', phase: 'Entered', attempts: 1, startedAt },
    { name: 'Load', job: 'Sub', phase: 'Running', attempts: 1, startedAt },
  ];
  const graphs = new RunGraphs(diagrams, entries);
  assert.deepEqual(
    graphs.jobs.map(({ diagram }) => diagram.file),
    ['a.kjb', 'b.kjb'],
  );
  const [outer, inner] = graphs.jobs.map(
    (job) => /rx="6" fill="(.*?)"/.exec(graphs.drawJob(job).markup)[1],
  );
  assert.equal(outer, inner);
  assert.match(graphs.drawTransformation(entries[1]).markup, />Tea 🍵</u);
});

test("a repository's page has its problems, and not the token in its URL", () => {
  const spec = { git: { url: 'https://token@git.example.com/etl.git' } };
  const rejected = { commit: 'f00', problems: [{ file: 'a.ktr', line: 3, cause: 'no <step>' }] };
  const { markup } = repositoryPage({ metadata, spec, status: { rejected } }).body;
  assert.match(markup, /https:\/\/git\.example\.com\/etl\.git[^]*a\.ktr:3[^]*no &lt;step&gt;/);
});
