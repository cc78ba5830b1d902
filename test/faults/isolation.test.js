import assert from 'node:assert/strict';
import { describe } from 'node:test';
import { create } from '@bufbuild/protobuf';
import { ReportSchema } from '../../dist/proto/generated/samovar/v1/control_pb.js';
import { RunStore } from '../../dist/runner/transport/control/run-store.js';
import { connectToNats } from '../../dist/runner/transport/nats/connect.js';
import { call, inlineJob, kjb, log, ONE_POD, setVariable, shell } from '../cluster/support/jobs.js';
import { kubectl } from '../cluster/support/kubectl.js';
import { outline, Space } from '../cluster/support/space.js';
import { grid, ktr } from '../support/kettle-xml.js';
import { home, leader } from './support/containers.js';
import { failsWithin, JOB, scenario, succeeded } from './support/scenario.js';

const WAIT = shell('Wait', 'echo waiting; until [ -e /samovar/scratch/go ]; do sleep 0.2; done');

/** Starts a job, and gives what its pod may do in NATS while the entry `Wait` runs. */
async function startWaiting(t, space, entries = [WAIT]) {
  await space.submit(JOB, inlineJob(kjb(entries)));
  const { run } = await space.statusWhen(JOB, ({ entries }) => entries?.at(-1).name === 'Wait');
  const [{ id: attempt, pod }] = run.attempts;
  await space.logShows(pod, /waiting/);
  const [{ data }] = (await space.get('secrets', '-l', `samovar.dev/run=${run.id}`)).items;
  const { nats: access } = JSON.parse(atob(data['access.json']));
  const connection = await connectToNats(access);
  t.after(() => connection.close());
  const release = () => space.kubectl(['exec', pod, '--', 'touch', '/samovar/scratch/go']);
  return {
    run,
    attempt,
    pod,
    access,
    connection,
    store: new RunStore(connection, run.id),
    release,
  };
}

async function otherSpace(t) {
  const other = await Space.create('other');
  t.after(() => other.remove());
  return other;
}

describe('isolation', { concurrency: 3 }, () => {
  scenario(
    "a run's credentials reach nothing of another namespace's run",
    { short: true },
    async (space, t) => {
      const [victim, { connection, access }] = await Promise.all([
        startWaiting(t, space),
        otherSpace(t).then((other) => startWaiting(t, other)),
      ]);
      await assert.rejects(connectToNats({ url: access.url }), /Authorization Violation/);
      await assert.rejects(connection.request('$SYS.REQ.CLAIMS.LIST'), { code: '503' });

      const overheard = [];
      const callback = (_, { subject }) => overheard.push(subject);
      connection.subscribe(`samovar.run.${victim.run.id}.report.*`, { callback });
      const foreign = new RunStore(connection, victim.run.id);
      assert.deepEqual([await victim.store.exists(), await foreign.exists()], [true, false]);
      assert.equal(await victim.store.objects.has('source'), true);
      assert.equal(await foreign.objects.has('source'), false);
      const forged = create(ReportSchema, { outcome: { case: 'lost', value: 'forged' } });
      await assert.rejects(foreign.write('report', victim.attempt, ReportSchema, forged));

      overheard.length = 0;
      await victim.release();
      assert.deepEqual(outline(await succeeded(space)), ['Wait: Succeeded']);
      await connection.flush();
      assert.deepEqual(overheard, []);
    },
  );

  scenario(
    'a report that makes no sense fails only its own run',
    { short: true },
    async (space, t) => {
      const operator = await leader();
      const { store, attempt } = await startWaiting(t, space);
      const outcome = { case: 'entryJson', value: '{"result": {"success": "yes"}}' };
      await store.write('report', attempt, ReportSchema, create(ReportSchema, { outcome }));
      await failsWithin(30, { space, t }, 'InvalidReport', /makes no sense/);
      assert.equal(await leader(), operator);
    },
  );

  scenario("a pod that damages the operator's objects fails its own run", {}, async (space, t) => {
    const writeAgain = { ...WAIT, script: `${WAIT.script}touch second` };
    const { run, store, release } = await startWaiting(t, space, [
      shell('Write', 'touch first'),
      writeAgain,
    ]);
    await store.objects.putJson(run.carriedFiles, [[1, null]]);
    await release();
    await failsWithin(30, { space, t }, 'StateLost', /is damaged/);
  });

  scenario('pods are restricted, and have no token', { short: true }, async (space) => {
    for (const { name } of [space, home]) {
      const plain = ['run', 'plain', '-n', name, '--image=localhost/none:1', '--dry-run=server'];
      await assert.rejects(kubectl(plain), /violates PodSecurity "restricted/);
    }
    const script = `grep -E 'Uid|CapEff|NoNewPrivs|Seccomp:' /proc/self/status
      ls /var/run/secrets; touch /app/new; true`;
    await space.submit(JOB, inlineJob(kjb([shell('Look', script)]), ONE_POD));
    await succeeded(space);
    const logs = await space.logs(JOB);
    for (const line of [
      /Uid:\s+65532/,
      /CapEff:\s+0+$/m,
      /NoNewPrivs:\s+1/,
      /Seccomp:\s+2/,
      /secrets.*No such file/,
      /new.*Read-only/,
    ]) {
      assert.match(logs, line);
    }
  });

  scenario(
    'a spec can name no other namespace, and no right on the node',
    { short: true },
    async (space) => {
      for (const [change, refusal] of [
        [{ variablesFrom: [{ secretRef: { name: 'a', namespace: home.name } }] }, /namespace/],
        [{ source: { repositoryRef: { name: 'a', namespace: home.name } } }, /namespace/],
        [{ podTemplate: { hostNetwork: true } }, /hostNetwork/],
        [{ podTemplate: { automountServiceAccountToken: true } }, /automount/],
        [{ podTemplate: { securityContext: { runAsUser: 0 } } }, /runAsUser/],
      ]) {
        await assert.rejects(space.submit(JOB, inlineJob('', change)), refusal);
      }
    },
  );

  scenario("a Secret's name means the one in the run's own namespace", {}, async (space, t) => {
    const variablesFrom = [{ secretRef: { name: 'samovar-nats-keys' } }];
    await space.submit(
      JOB,
      inlineJob(kjb([log('Say')]), { variablesFrom, startTimeoutSeconds: 20 }),
    );
    await failsWithin(60, { space, t }, 'PodCannotStart', /"samovar-nats-keys" not found/);
  });

  scenario(
    "a run beside the operator may not use the operator's own objects",
    { short: true },
    async (_, t) => {
      t.after(() => home.kubectl(['delete', 'etljobs', '--all']));
      const keys = { secret: { name: 'samovar-nats-keys' } };
      const specs = [
        { variablesFrom: [{ secretRef: keys.secret }] },
        { podTemplate: { volumes: [{ name: 'keys', projected: { sources: [keys] } }] } },
        { podTemplate: { serviceAccountName: 'samovar-operator' } },
        { workspace: { claimName: 'data-samovar-nats-0' } },
      ];
      for (const [number, spec] of specs.entries()) {
        const { message } = await home.run(`reserved${number}`, inlineJob(kjb([log('Say')]), spec));
        assert.match(message, /is for the operator alone/);
      }
    },
  );

  scenario(
    'passwords and Secret values reach later entries, and show nowhere',
    { short: true },
    async (space) => {
      const [token, password] = ['token-of-the-vault', 'password-in-git'];
      await space.secret('vault', { TOKEN: token });
      const job = kjb([
        {
          name: 'Settings',
          type: 'SET_VARIABLES',
          filename: 'db.properties',
          file_variable_type: 'ROOT_JOB',
        },
        setVariable('Copy', 'COPY', '${TOKEN}/${DB_PASSWORD}'),
        shell('Use', 'echo "${COPY}"; printf %s "${COPY}" | wc -c'),
        call('Fail', 'fail.ktr'),
      ]);
      const field = { name: 'number', variable: '${COPY}', type: 'Integer' };
      const steps = [
        grid('Row', ['a'], [['a']]),
        { name: 'Convert', type: 'GetVariable', fields: { field } },
      ];
      await space.configMap('source', {
        'main.kjb': job,
        'fail.ktr': ktr({ steps }),
        'db.properties': `DB_PASSWORD=${password}`,
      });
      const status = await space.run(JOB, {
        source: { configMap: { name: 'source' } },
        file: 'main.kjb',
        variablesFrom: [{ secretRef: { name: 'vault' } }],
        placement: { entries: 'ShareLight', steps: 'PodPerStep' },
        logLevel: 'Rowlevel',
      });
      assert.deepEqual(status.variables, { COPY: '[redacted]', DB_PASSWORD: '[redacted]' });
      assert.match(status.failure.cause, /\[redacted\]\/\[redacted\]/);
      const logs = await space.logs(JOB);
      assert.match(logs, new RegExp(`stdout\\) ${token.length + 1 + password.length}$`, 'm'));
      const objects = await space.get('etljobs,events,pods,controllerrevisions');
      const shown = JSON.stringify(objects) + logs + (await home.kubectl(['logs', await leader()]));
      assert.doesNotMatch(shown, new RegExp(`${token}|${password}`));
    },
  );

  scenario(
    'the network policies select the operator and NATS, and let only runs in',
    { short: true },
    async (space) => {
      const selected = async (where, { matchLabels = {}, matchExpressions = [] }) => {
        const labels = Object.entries(matchLabels).map((pair) => pair.join('='));
        const selector = [...labels, ...matchExpressions.map(({ key }) => key)].join();
        return (await where.get('pods', '-l', selector)).items.map(({ metadata }) => metadata.name);
      };
      const operator = (await home.get('networkpolicy', 'samovar-operator')).spec;
      assert.deepEqual([operator.policyTypes, operator.ingress], [['Ingress'], undefined]);
      assert.ok((await selected(home, operator.podSelector)).includes(await leader()));

      const nats = (await home.get('networkpolicy', 'samovar-nats')).spec;
      const [
        {
          ports,
          from: [fromOperator, fromRuns],
        },
      ] = nats.ingress;
      assert.deepEqual(await selected(home, nats.podSelector), ['samovar-nats-0']);
      assert.deepEqual(ports, [{ port: 4222, protocol: 'TCP' }]);
      assert.deepEqual(fromOperator, { podSelector: operator.podSelector });
      assert.deepEqual(fromRuns.namespaceSelector, {});
      const { entries } = await space.run(JOB, inlineJob(kjb([log('Say')]), ONE_POD));
      assert.deepEqual(await selected(space, fromRuns.podSelector), [entries[0].pod]);
    },
  );
});
