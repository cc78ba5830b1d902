import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { getJson } from '../cluster/support/kubectl.js';
import { withJetStream } from '../cluster/support/nats.js';
import { outline } from '../cluster/support/space.js';
import { javaScript } from '../scripts/support.js';
import { eventually } from '../support/processes.js';
import { processOf, signalPod } from './support/containers.js';
import { Load, PER_STEP, RETRY_LOSS, ROWS } from './support/load.js';
import { failsWithin, JOB, retried, scenario, succeeded } from './support/scenario.js';
import { startWarehouse } from './support/warehouse.js';

const ACK_WAIT_SECONDS = 20;
let warehouse;

before(async () => {
  warehouse = await startWarehouse();
});

after(() => warehouse?.stop());

async function halfWay(t, space, spec, settings) {
  const load = await Load.create(t, warehouse, space);
  await load.submit(spec, settings);
  await load.untilWritten();
  return load;
}

async function assertRetryIsExact(load, mend) {
  await load.assertRolledBack();
  load.open();
  const status = await retried(load.space, mend);
  assert.deepEqual(
    status.entries.map(({ name }) => name),
    ['Load'],
  );
  await load.assertHolds();
}

/** Every pod of the run waits for a ConfigMap, once the run has been prepared. */
const HELD_BY_CONFIG_MAP = { podTemplate: { envFrom: [{ configMapRef: { name: 'go' } }] } };

describe('a pod that is lost', { concurrency: 3 }, () => {
  for (const step of ['Read', 'Middle', 'Write']) {
    scenario(
      `SIGKILL to the pod of ${step} fails the run, and a retry is exact`,
      {},
      async (space, t) => {
        const load = await halfWay(t, space, PER_STEP);
        const pod = await load.podOf(step);
        await signalPod(space, pod, 'SIGKILL');
        const failure = await failsWithin(30, { space, t }, 'PodLost', /exit code 137/);
        assert.equal(failure.pod, pod);
        await assertRetryIsExact(load);
      },
    );
  }

  scenario('a retry policy mends a killed writer by itself', { short: true }, async (space, t) => {
    const load = await halfWay(t, space, { ...PER_STEP, ...RETRY_LOSS });
    await signalPod(space, await load.podOf('Write'), 'SIGKILL');
    load.open();
    assert.deepEqual(outline(await succeeded(space)), ['Load: Succeeded x2']);
    await load.assertHolds();
  });

  scenario('without atomic, whole commits stay and nothing is repeated', {}, async (space, t) => {
    const load = await halfWay(t, space, { ...PER_STEP, atomic: false });
    await signalPod(space, await load.podOf('Middle'), 'SIGKILL');
    await failsWithin(30, { space, t }, 'PodLost', /exit code 137/);
    const [[kept]] = await warehouse.query(`SELECT count(*)::int FROM ${load.table}`);
    assert.ok(kept > 0 && kept < ROWS && kept % 1000 === 0, `${kept} rows stayed`);
    await load.assertHolds(kept);
  });

  scenario(
    'SIGTERM rolls back, and removes the unfinished file',
    { short: true },
    async (space, t) => {
      const extra = { type: 'TextFileOutput', file: { name: '/data/out' } };
      const load = await halfWay(t, space, {}, { extra });
      assert.ok(fs.readdirSync(load.folder).some((name) => name.endsWith('.samovar-part')));
      await signalPod(space, await load.podOf('Write'), 'SIGTERM');
      await failsWithin(30, { space, t }, 'PodLost', /SIGTERM/);
      assert.deepEqual(fs.readdirSync(load.folder), ['in.csv']);
      await assertRetryIsExact(load);
    },
  );

  scenario('a pod that freezes is missed by the others', {}, async (space, t) => {
    const load = await halfWay(t, space, PER_STEP);
    await signalPod(space, await load.podOf('Write'), 'SIGSTOP');
    await failsWithin(120, { space, t }, 'PodLost', /nothing was heard/);
    await assertRetryIsExact(load);
  });

  scenario(
    'a pod that is killed while it commits is retried by no policy',
    {},
    async (space, t) => {
      const load = await Load.create(t, warehouse, space);
      await warehouse.query(`CREATE TABLE commits_allowed ();
      CREATE FUNCTION hold_commit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        WHILE NOT EXISTS (SELECT FROM commits_allowed) LOOP PERFORM pg_sleep(0.2); END LOOP;
        RETURN NULL;
      END $$;
      CREATE CONSTRAINT TRIGGER hold AFTER INSERT ON ${load.table} INITIALLY DEFERRED
        FOR EACH ROW WHEN (NEW.id = 1) EXECUTE FUNCTION hold_commit()`);
      load.open();
      await load.submit({ ...RETRY_LOSS, retry: { limit: 1 } });
      await eventually('the commit', async () => {
        const sql = `SELECT FROM pg_stat_activity WHERE pid = ANY($1) AND query ILIKE 'commit%'`;
        return (await warehouse.query(sql, [await load.writers()])).length > 0;
      });
      await signalPod(space, (await space.get('etljob', JOB)).status.entries[0].pod, 'SIGKILL');
      await failsWithin(30, { space, t }, 'LostWhileCommitting', /check its targets/);
      await warehouse.query('INSERT INTO commits_allowed DEFAULT VALUES');
      await eventually('the commit to end', async () => (await load.writers()).length === 0);
      await load.assertHolds();
    },
  );

  scenario('a step that runs out of memory is named', {}, async (space, t) => {
    const load = await Load.create(t, warehouse, space);
    load.open();
    const extra = javaScript(`var hoard = [];
      while (id == ${ROWS / 2} && getVariable('GREEDY', '') == 'Y') hoard.push(('' + hoard.length).repeat(1e5).split(''));`);
    const podTemplate = { resources: { requests: { cpu: '10m' }, limits: { memory: '200Mi' } } };
    await load.submit({ ...PER_STEP, podTemplate, variables: { GREEDY: 'Y' } }, { extra });
    await load.untilWritten();
    const failure = await failsWithin(60, { space, t }, 'OutOfMemory', /ran out of memory/);
    assert.equal(failure.step, 'Extra');
    await assertRetryIsExact(load, { variables: { GREEDY: 'N' } });
  });

  for (const [image, cause] of [
    ['localhost/none:1', /ErrImageNeverPull/],
    [process.env.SAMOVAR_TEST_TOOLS_IMAGE, /could not start.*samovar/],
  ]) {
    scenario(`the image ${image} cannot start`, {}, async (space, t) => {
      const load = await Load.create(t, warehouse, space);
      await load.submit({ podTemplate: { image } });
      await failsWithin(30, { space, t }, 'PodCannotStart', cause);
      await assertRetryIsExact(load, { podTemplate: { image: null } });
    });
  }

  for (const [which, shareOfNode, podsThatRan] of [
    ['no pod', 2, 0],
    ['only the last pod', 0.4, 2],
  ]) {
    scenario(
      `${which} of a transformation ${podsThatRan ? 'cannot' : 'can'} be scheduled`,
      {},
      async (space, t) => {
        const [node] = (await getJson(['nodes'])).items;
        const memory = `${Math.round(parseInt(node.status.allocatable.memory) * shareOfNode)}Ki`;
        const entries = [{ name: 'Load', resources: { requests: { memory } } }];
        const load = await Load.create(t, warehouse, space);
        await load.submit({ ...PER_STEP, entries, startTimeoutSeconds: 30 });
        await space.statusWhen(JOB, ({ message }) => /cannot be scheduled/.test(message));
        await failsWithin(30 + 30, { space, t }, 'PodUnschedulable', /Insufficient memory/);
        await eventually(`${podsThatRan} pods to be left`, async () => {
          return (await space.pods(JOB, 'samovar.dev/entry=Load')).length === podsThatRan;
        });
        await assertRetryIsExact(load, { entries: null });
      },
    );
  }

  scenario(
    'a pod that breaks down before it joins the others is not waited for',
    {},
    async (space, t) => {
      // The quota holds the further pods back until the plan that they need is gone.
      await space.apply('v1', 'ResourceQuota', 'one', { spec: { hard: { pods: 1 } } });
      const load = await Load.create(t, warehouse, space);
      await load.submit(PER_STEP);
      const { run } = await space.statusWhen(
        JOB,
        ({ run }) => run?.attempts[0]?.fragmentsStartedAt,
      );
      await withJetStream(space.name, async (manager) => {
        const objects = await manager.jetstream().views.os(`samovar-run-${run.id}`);
        await objects.delete(`plan/${run.attempts[0].id}`);
      });
      await space.kubectl(['delete', 'resourcequota', 'one']);
      await failsWithin(60, { space, t }, 'StateLost', /plan.* is gone/);
      await assertRetryIsExact(load);
    },
  );

  scenario('a pod of an old attempt that is still alive commits nothing', {}, async (space, t) => {
    const load = await Load.create(t, warehouse, space);
    await load.submit({ ...HELD_BY_CONFIG_MAP, ...RETRY_LOSS });
    // Copies that the operator cannot see or stop do the work, as on a node that is cut off.
    const standIn = async (role) => {
      const find = async () => (await space.pods(JOB, `samovar.dev/role=${role}`))[0];
      const { metadata, spec } = await eventually('its pod', find);
      const [container] = spec.containers;
      container.envFrom = [];
      container.args.push(`--name=unseen-${role}`);
      await space.apply('v1', 'Pod', `unseen-${role}`, { spec });
      return metadata.name;
    };
    await standIn('prepare');
    const seen = await standIn('entry');
    await load.untilWritten();
    const old = await processOf(space, 'unseen-entry');
    process.kill(old, 'SIGSTOP');
    await space.kubectl(['delete', 'pod', seen]);
    await space.configMap('go', {});
    await eventually(
      'both attempts to write',
      async () => (await load.writers()).length === 2,
      120,
    );

    // The new attempt waits while the old one runs to its end.
    const fresh = await processOf(space, (await space.get('etljob', JOB)).status.entries[0].pod);
    process.kill(fresh, 'SIGSTOP');
    process.kill(old, 'SIGCONT');
    load.open();
    await space.logShows('unseen-entry', /has given this attempt up, so it commits nothing/);
    await space.kubectl(['wait', '--for=jsonpath={.status.phase}=Failed', 'pod/unseen-entry']);
    assert.deepEqual(outline((await space.get('etljob', JOB)).status), ['Load: Running x2']);
    await load.assertHolds(0);

    process.kill(fresh, 'SIGCONT');
    assert.deepEqual(outline(await succeeded(space)), ['Load: Succeeded x2']);
    await load.assertHolds();
  });

  scenario(
    'a reader that stalls for longer than ack_wait gets each row once',
    {},
    async (space, t) => {
      const load = await halfWay(t, space, PER_STEP);
      await sleep(2 * ACK_WAIT_SECONDS * 1000);
      load.open();
      assert.deepEqual(outline(await succeeded(space)), ['Load: Succeeded']);
      await load.assertHolds();
    },
  );
});
