import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { after, test } from 'node:test';
import { installChart } from '../cluster/support/chart.js';
import { call, generator, inlineJob, kjb } from '../cluster/support/jobs.js';
import { getJson, kubectl } from '../cluster/support/kubectl.js';
import { Space } from '../cluster/support/space.js';
import { ktr } from '../support/kettle-xml.js';
import { folderWith } from '../support/run.js';
import { makeCertificate } from '../support/servers.js';
import { home, leader } from './support/containers.js';
import { PER_STEP } from './support/load.js';

const NATS_HOST = `samovar-nats.${home.name}.svc.cluster.local`;
const MOVE = ktr({ steps: [generator('Rows', 5000), { name: 'End', type: 'Dummy' }] });
const SPEC = inlineJob(kjb([call('Move', 'move.ktr')]), PER_STEP, { 'move.ktr': MOVE });

async function reinstall(values) {
  const former = await leader();
  await installChart(values);
  await leader(former);
}

async function assertRowsCross(t, space) {
  t.after(() => space.kubectl(['delete', 'etljobs', '--all']));
  const { phase, message, entries } = await space.run('move', SPEC);
  assert.equal(phase, 'Succeeded', message);
  assert.equal(entries[0].steps[1].read, 5000);
}

after(() => reinstall());

test('with TLS, NATS demands it, and rows cross', async (t) => {
  const files = makeCertificate(NATS_HOST, { cwd: folderWith() });
  const [certificate, key] = files.map((file) => fs.readFileSync(file, 'utf8'));
  await home.secret('nats-tls', { 'ca.crt': certificate, 'tls.crt': certificate, 'tls.key': key });
  await reinstall({ nats: { tls: { secretName: 'nats-tls' } } });
  const space = await Space.create('tls');
  await assertRowsCross(t, space);
  t.after(() => space.remove());

  const socket = net.connect(4222, NATS_HOST);
  const [greeting] = await once(socket, 'data').finally(() => socket.destroy());
  assert.match(greeting.toString(), /"tls_required":true/);
});

test('for one namespace, the operator has no right in another and serves none', async (t) => {
  await reinstall({ singleNamespace: true });
  const other = await Space.create('unserved');
  t.after(() => other.remove());
  await other.submit('move', SPEC);
  await assertRowsCross(t, home);
  assert.equal((await other.get('etljob', 'move')).status.phase, undefined);

  const { items } = await getJson(['clusterroles,clusterrolebindings']);
  assert.deepEqual(
    items.filter(({ metadata }) => metadata.name.includes('samovar')),
    [],
  );
  const as = `--as=system:serviceaccount:${home.name}:samovar-operator`;
  assert.doesNotMatch(
    await kubectl(['auth', 'can-i', '--list', '-n', other.name, as]),
    /pods|secrets|etl/,
  );
});
