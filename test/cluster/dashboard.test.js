import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { after, before, test } from 'node:test';
import { chromium } from 'playwright-core';
import { ktr } from '../support/kettle-xml.js';
import { requireProgram } from '../support/processes.js';
import { MAIN } from '../support/run.js';
import { call, delay, generator, inlineJob, kjb, log, setVariable } from './support/jobs.js';
import {
  applySchedule,
  patchSchedule,
  PATIENCE_SECONDS,
  scheduleWhen,
} from './support/schedules.js';
import { Space } from './support/space.js';

const PASSWORD = 'tea-and-biscuits';
const MARKUP = '"><img src=x><b>';
const dayOf = (back) => new Date(Date.now() - back * 86_400_000).toISOString().slice(0, 10);

let space;
let ui;
let url;
let browser;
let page;
const errors = [];

before(async () => {
  space = await Space.create('dashboard');
  const args = [MAIN, 'ui', '--port=0', '-n', space.name, '--allow-host=etl.example.com'];
  ui = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  [url] = /http:\S+/.exec(await once(ui.stdout, 'data'));
  const timeout = PATIENCE_SECONDS * 1000;
  browser = await chromium.launch({ executablePath: requireProgram('chromium'), timeout });
  page = await browser.newPage({ baseURL: url });
  page.setDefaultTimeout(timeout);
  page.on('pageerror', (error) => errors.push(error.message));
  page.on(
    'console',
    (message) => /Content.Security/.test(message.text()) && errors.push(message.text()),
  );
});

after(async () => {
  await browser?.close();
  ui?.kill();
  await space?.remove();
});

const textsOf = (selector) => page.locator(selector).allTextContents();
const rowOf = async (text) =>
  (await page.locator('tr', { hasText: text }).first().locator('td').allTextContents()).map(
    (cell) => cell.trim(),
  );
const follow = (name) => page.getByRole('link', { name, exact: true }).click();

async function assertAllIsText() {
  assert.equal(await page.locator('main :is(script, img, b)').count(), 0);
  assert.ok(!(await page.content()).includes(PASSWORD));
  assert.deepEqual(errors, []);
}

test('a run shows its graphs, steps, variables and log, and follows the cluster', async () => {
  await space.secret('vault', { PASSWORD });
  const entries = [
    setVariable('Note', 'NOTE', MARKUP),
    setVariable('Key', 'KEY', '${PASSWORD}'),
    log('Greet', '${NOTE} ${KEY}'),
    call('Load', 'load.ktr'),
  ];
  const steps = [generator('<script>', 1_000_000), delay('Slow', 100)];
  const spec = {
    placement: { entries: 'ShareLight', steps: 'PodPerStep' },
    variablesFrom: [{ secretRef: { name: 'vault' } }],
  };
  await page.goto('/');
  await page.getByText('There are no runs.').waitFor();
  await space.submit(
    'orders',
    inlineJob(kjb(entries), spec, { 'load.ktr': ktr({ info: { size_rowset: 10 }, steps }) }),
  );
  await follow('orders');
  await page
    .locator('svg g', { hasText: '<script>' })
    .getByText(/rowset \d+% full/)
    .waitFor();
  await page
    .locator('svg g', { hasText: 'Slow' })
    .getByText(/^[1-9][\d,]* rows\/s/)
    .waitFor();

  const notes = (await textsOf('svg g')).join('\n');
  assert.match(notes, /GreetWRITE_TO_LOGSucceeded, \w+\n.*LoadTRANSRunning, /);
  const { steps: counted } = (await space.get('etljob', 'orders')).status.entries.at(-1);
  assert.equal((await rowOf('Slow')).at(-1), counted.find(({ name }) => name === 'Slow').pod);
  assert.equal((await rowOf('<script>'))[0], '<script>');
  assert.deepEqual(await rowOf(MARKUP), ['NOTE', MARKUP]);
  assert.deepEqual(await rowOf('[redacted]'), ['KEY', '[redacted]']);
  await assertAllIsText();

  await follow('Log');
  await page.locator('pre', { hasText: `${MARKUP} [redacted]` }).waitFor();
  await assertAllIsText();

  await follow('Overview');
  await space.request('orders', 'stop');
  await page.locator('h1 .badge', { hasText: 'Failed' }).waitFor();
  assert.match((await textsOf('.message'))[0], /stopped by the annotation/);
});

test("a schedule's calendar shows how each day went", async () => {
  const schedule = '0 2 * * *';
  const template = { spec: inlineJob(kjb([log('Log')])) };
  await applySchedule(space, 'nightly', { schedule, suspend: true, template });
  await scheduleWhen(space, 'nightly', () => true);
  const range = (from, to, outcome) => ({ from: dayOf(from), to: dayOf(to), outcome, schedule });
  const ledger = [range(9, 5, 'Succeeded'), range(4, 4, 'Failed'), range(3, 2, 'Missed')];
  await patchSchedule(space, 'nightly', { status: { ledger } }, '--subresource=status');

  await page.goto('/schedules');
  assert.equal(await page.locator('td .day.succeeded').count(), 5);
  await follow('nightly');
  await page.locator('.months').waitFor();
  const marked = page.locator('.month .day[title*=":"]');
  const titles = await marked.evaluateAll((days) => days.map(({ title }) => title));
  assert.deepEqual(titles.slice(4), [
    `${ledger[0].to}: Succeeded`,
    `${ledger[1].to}: Failed`,
    `${ledger[2].from}: Missed`,
    `${ledger[2].to}: Missed`,
  ]);
});

test('a repository is listed with its source', async () => {
  const git = { url: 'https://git.example.com/etl.git', ref: 'main' };
  await space.apply('samovar.dev/v1alpha1', 'EtlRepository', 'etl', {
    spec: { git, suspend: true },
  });
  await page.goto('/repositories');
  await follow('etl');
  await page.locator('dd', { hasText: `${git.url} at main` }).waitFor();
  await assertAllIsText();
});

test('it listens on loopback, and only reads its own namespace for its own host names', async () => {
  const statusOf = async (path, options) => {
    const [response] = await once(http.request(new URL(path, url), options).end(), 'response');
    return response.resume().statusCode;
  };
  assert.match(url, /^http:\/\/127\.0\.0\.1:/);
  for (const [host, status] of [
    ['localhost:1', 200],
    ['[::1]', 200],
    ['etl.example.com', 200],
    ['other.example.com', 403],
    ['localhost.example.com', 403],
  ]) {
    assert.equal(await statusOf('/runs', { headers: { host } }), status, host);
  }
  assert.equal(await statusOf('/runs', { method: 'POST' }), 405);
  assert.equal(await statusOf(`/schedules/${space.name}/nightly`), 200);
  assert.equal(await statusOf('/schedules/default/nightly'), 404);
  assert.equal(await statusOf(`/runs/${space.name}/absent`), 404);
});
