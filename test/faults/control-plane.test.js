import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { outline } from '../cluster/support/space.js';
import { eventually } from '../support/processes.js';
import { relayOperator } from './support/api-relay.js';
import { home, leader, processOf, signalPod } from './support/containers.js';
import { submitCountingJob } from './support/counting-job.js';
import { Load, PER_STEP, RETRY_LOSS } from './support/load.js';
import { failsWithin, IS_SHORT, JOB, scenario, SEED, succeeded } from './support/scenario.js';
import { startWarehouse } from './support/warehouse.js';

const NATS_POD = 'samovar-nats-0';
const KILLS = IS_SHORT ? 3 : 20;
const ENTRIES = IS_SHORT ? 4 : 20;
let warehouse;

before(async () => {
  warehouse = await startWarehouse();
});

after(() => warehouse?.stop());

const pauses = (count, max) => fc.sample(fc.noBias(fc.nat(max)), { seed: SEED, numRuns: count });
const started = (space, count) => space.statusWhen(JOB, ({ entries }) => entries?.length >= count);

scenario(
  `the operator is killed ${KILLS} times at random moments`,
  { short: true, minutes: 15 },
  async (space, t) => {
    const checks = [];
    let name;
    for (const pause of pauses(KILLS, 1500)) {
      const pod = await leader();
      const pid = await processOf(home, pod);
      // Each kill must strike a run that is under way.
      if (!name || (await space.get('etljob', name)).status.finishedAt) {
        name = `job${checks.length}`;
        checks.push(await submitCountingJob(warehouse, space, name, ENTRIES));
      }
      await sleep(pause);
      process.kill(pid, 'SIGKILL');
      // This saves the wait for the lease to run out, and the kubelet's back-off.
      await home.kubectl(['delete', `pod/${pod}`, 'lease/samovar-operator', '--wait=false']);
      await leader(pod);
    }
    t.diagnostic(`${KILLS} kills in ${checks.length} runs of ${ENTRIES} entries`);
    for (const check of checks) await check();
  },
);

scenario(
  'a standby takes over from a leader that is killed, and from one that freezes',
  {},
  async (space, t) => {
    const scale = async (replicas) => {
      await home.kubectl(['scale', 'deployment/samovar-operator', `--replicas=${replicas}`]);
      await home.kubectl(['rollout', 'status', 'deployment/samovar-operator']);
    };
    const holder = async () => (await home.get('lease', 'samovar-operator')).spec.holderIdentity;
    await scale(2);
    t.after(() => scale(1));
    const check = await submitCountingJob(warehouse, space, JOB, ENTRIES);

    for (const [entries, signal] of [
      [3, 'SIGKILL'],
      [9, 'SIGSTOP'],
    ]) {
      const pid = await processOf(home, await leader());
      const former = await holder();
      await started(space, entries);
      process.kill(pid, signal);
      const since = Date.now();
      await eventually('another leader', async () => (await holder()) !== former, 40);
      t.diagnostic(`a new leader ${(Date.now() - since) / 1000} s after ${signal}`);
      // It wakes in the belief that it still leads.
      if (signal === 'SIGSTOP') process.kill(pid, 'SIGCONT');
    }
    await check();
  },
);

scenario("the operator's connections are cut, and its watches go silent", {}, async (space, t) => {
  const relay = await relayOperator(t);
  const check = await submitCountingJob(warehouse, space, JOB, ENTRIES);
  for (const [round, pause] of pauses(4, 1500).entries()) {
    await started(space, 1 + 2 * round);
    await sleep(pause);
    relay.cut();
  }
  await sleep(8000);
  relay.silenceWatches();
  const since = Date.now();
  const checkUnseen = await submitCountingJob(warehouse, space, 'unseen', 2);
  await space.statusWhen('unseen', (status) => status.run);
  t.diagnostic(`a new EtlJob was seen after ${(Date.now() - since) / 1000} s`);
  await home.logShows(relay.pod, /etljobs again/);
  await check();
  await checkUnseen();
});

scenario('NATS restarts with its data', { short: true }, async (space, t) => {
  const load = await Load.create(t, warehouse, space);
  await load.submit({ ...PER_STEP, ...RETRY_LOSS });
  await load.untilWritten();
  const check = await submitCountingJob(warehouse, space, 'counting', 2);
  await space.statusWhen('counting', (status) => status.entries);
  await signalPod(home, NATS_POD, 'SIGKILL');
  load.open();
  assert.deepEqual(outline(await succeeded(space)), ['Load: Succeeded x2']);
  t.diagnostic((await space.events(JOB)).find(({ reason }) => reason === 'EntryLost').message);
  await load.assertHolds();
  await check();
});

for (const [pods, placement] of Object.entries({ 'one pod': {}, 'three pods': PER_STEP })) {
  scenario(`NATS restarts without its data under a load in ${pods}`, {}, async (space, t) => {
    const load = await Load.create(t, warehouse, space);
    await load.submit({ ...placement, ...RETRY_LOSS });
    await load.untilWritten();
    await home.kubectl(['delete', 'pod', NATS_POD]);
    load.open();
    await failsWithin(60, { space, t }, 'StateLost', /NATS no longer has/);
    await load.assertRolledBack();
    await space.patch(JOB, { runId: 'again' });
    await space.statusWhen(JOB, (status) => status.runNumber === 2);
    await succeeded(space);
    await load.assertHolds();
  });
}
