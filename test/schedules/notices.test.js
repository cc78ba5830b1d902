import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { test } from 'node:test';
import { pendingNotice } from '../../dist/operator/notices/due.js';
import { postNotice } from '../../dist/operator/notices/post.js';
import { buildNoticeJob } from '../../dist/operator/notices/send.js';

const secretKeyRef = { name: 'alerts', key: 'url' };
const failure = { reason: 'EntryFailed', cause: 'no rows', logTail: 'a row of private data' };
const FAILED = { finishedAt: '2024-06-01T03:00:00Z', message: 'no $(HOME) rows', failure };

function job(status, notify) {
  const metadata = { name: 'load', namespace: 'etl', uid: 'u', annotations: {} };
  return { metadata, spec: { notify: { webhook: { secretKeyRef }, ...notify } }, status };
}

test('each end of a run is told once, and success only on request', () => {
  const one = job(FAILED);
  one.metadata.annotations['samovar.dev/notified'] = pendingNotice(one).notice.key;
  assert.equal(pendingNotice(one), undefined);
  one.status = { ...FAILED, finishedAt: '2024-06-01T04:00:00Z' };
  assert.equal(pendingNotice(one).notice.event, 'Failed');
  const succeeded = { finishedAt: FAILED.finishedAt };
  assert.equal(pendingNotice(job(succeeded)), undefined);
  assert.equal(pendingNotice(job(succeeded, { events: ['Succeeded'] })).notice.event, 'Succeeded');
});

test("a notice's pod has the run's labels, no token, nothing that may have failed the run, and no log", () => {
  const one = job(FAILED);
  const env = [
    { name: 'HTTPS_PROXY', value: 'http://proxy' },
    { name: 'OTHER', valueFrom: { secretKeyRef } },
  ];
  one.spec.podTemplate = { labels: { team: 'etl' }, image: 'broken', env };
  const { notice } = pendingNotice(one);
  const { template } = buildNoticeJob(
    { object: one, spec: one.spec },
    { image: 'samovar' },
    notice,
  ).spec;
  const { team, 'samovar.dev/run': run } = template.metadata.labels;
  assert.deepEqual([team, run], ['etl', 'notice']);
  assert.equal(template.spec.automountServiceAccountToken, false);
  const [{ image, env: variables }] = template.spec.containers;
  const [proxy, body, url] = variables;
  assert.deepEqual([image, proxy, url.valueFrom], ['samovar', env[0], { secretKeyRef }]);
  assert.equal(JSON.parse(body.value).cause, 'no $$(HOME) rows');
  assert.doesNotMatch(body.value, /private/);
});

test('a redirect is a failure, whose message keeps the URL secret', async (t) => {
  const seen = [];
  const server = http.createServer(({ url, headers }, response) => {
    seen.push([url, headers.authorization]);
    response.writeHead(302, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  process.env.no_proxy = '127.0.0.1';
  const host = `127.0.0.1:${server.address().port}`;
  await assert.rejects(postNotice(`http://me:p%40ss@${host}/token\n`, '{}'), {
    message: `${host} did not take the notice: it answered with status 302`,
  });
  assert.deepEqual(seen, [['/token', `Basic ${btoa('me:p@ss')}`]]);
  await assert.rejects(postNotice('token', '{}'), {
    message: 'the webhook is not an http or https URL',
  });
});
