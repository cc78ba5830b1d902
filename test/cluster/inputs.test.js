import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { grid, ktr } from '../support/kettle-xml.js';
import { startPostgres } from '../support/servers.js';
import { OPERATOR_NAMESPACE } from './support/chart.js';
import { startGitServer } from './support/git-server.js';
import { call, inlineJob, kjb, log, ONE_POD, setVariable, shell } from './support/jobs.js';
import { HOST_ADDRESS, kubectl } from './support/kubectl.js';
import { outline, Space } from './support/space.js';
import { createClaim } from './support/volume.js';

let space;

before(async () => {
  space = await Space.create('inputs');
});

after(() => space?.remove());

describe('inputs', { concurrency: 3 }, () => {
  test('a secret reaches later pods through a variable, and shows nowhere', async () => {
    const password = 'correct-horse-battery';
    await space.secret('vault', { 'kettle.properties': `# Ours\nTOKEN=${password}\n` });
    const job = kjb([
      setVariable('Copy', 'COPY', 'Bearer ${TOKEN}'),
      shell('Use', 'echo "${COPY}"; printf %s "${COPY}" | wc -c'),
      { name: 'Fail', type: 'ABORT', message: 'with ${COPY}' },
    ]);
    const kettleProperties = { secretKeyRef: { name: 'vault', key: 'kettle.properties' } };
    const status = await space.run('secret', inlineJob(job, { kettleProperties }));
    assert.equal(status.variables.COPY, '[redacted]');
    assert.match(status.message, /with Bearer \[redacted\]/);
    const logs = await space.logs('secret');
    assert.match(logs, /\b28$/m);
    const shown = JSON.stringify([
      status,
      logs,
      await space.events('secret'),
      await space.pods('secret'),
    ]);
    assert.ok(!shown.includes(password));
  });

  test('connections, JNDI, laid files, zone and locale reach the entries', async (t) => {
    const postgres = await startPostgres({ host: HOST_ADDRESS });
    t.after(postgres.stop);
    const { host, port, database, user, password, url } = postgres;
    const jdbc = `pool/driver=org.postgresql.Driver\npool/url=jdbc:postgresql://${host}:${port}/${database}\npool/user=${user}\npool/password=${password}`;
    await space.secret('db', { url: `${url}\n`, jdbc });
    await space.configMap('conf', { names: 'from a ConfigMap' });
    const sql = (name, connection, text) => ({
      name,
      type: 'SQL',
      connection,
      sql: text,
      useVariableSubstitution: 'T',
    });
    const connection = [
      { name: 'Old server', type: 'POSTGRESQL', access: 'Native', server: 'localhost', port: 1 },
      { name: 'pool', type: 'POSTGRESQL', access: 'JNDI', database: 'pool' },
    ];
    const entries = [
      sql('Create', 'Old server', 'CREATE TABLE seen (what text)'),
      sql(
        'Insert',
        'pool',
        "INSERT INTO seen VALUES ('${user.language} ${user.timezone} ${file.encoding}')",
      ),
      shell('Read', 'cat "conf/my names.txt"; echo'),
    ];
    const spec = {
      ...ONE_POD,
      connections: [{ name: 'Old server', secretKeyRef: { name: 'db', key: 'url' } }],
      jdbcProperties: { secretKeyRef: { name: 'db', key: 'jdbc' } },
      files: [{ path: 'conf/my names.txt', configMapKeyRef: { name: 'conf', key: 'names' } }],
      locale: 'de_DE',
      timeZone: 'Europe/Berlin',
      encoding: 'GBK',
    };
    const status = await space.run(
      'setup',
      inlineJob(kjb(entries, undefined, { connection }), spec),
    );
    assert.equal(status.phase, 'Succeeded', status.message);
    assert.deepEqual(await postgres.query('SELECT * FROM seen'), [['de Europe/Berlin GBK']]);
    assert.match(await space.logs('setup'), /from a ConfigMap/);
  });

  test('a Git source with a password is pinned, and a sub-job runs for each result row', async (t) => {
    const git = await startGitServer(HOST_ADDRESS);
    t.after(git.stop);
    const rows = [grid('Days', ['day'], [['mon'], ['tue']]), { name: 'Out', type: 'RowsToResult' }];
    const parameters = { parameter: { name: 'DAY', stream_name: 'day' } };
    const commit = git.commit({
      'etl/每日 作业.kjb': kjb([
        call('List', 'days.ktr'),
        call('每天', 'day.kjb', { exec_per_row: true, parameters }),
      ]),
      'etl/days.ktr': ktr({ steps: rows }),
      'etl/day.kjb': kjb([log('Say', 'it is ${DAY}')], undefined, {
        parameters: { parameter: { name: 'DAY' } },
      }),
    });
    await space.secret('git', git.account);
    const source = { git: { url: git.url, ref: 'main', path: 'etl', secretRef: { name: 'git' } } };
    const status = await space.run('git', { source, file: '每日 作业.kjb' });
    assert.deepEqual(
      outline(status),
      ['List: Succeeded', '每天: Entered x2', 'Say: Succeeded x2'],
      status.message,
    );
    assert.equal(status.source.commit, commit);
    assert.deepEqual((await space.logs('git')).match(/it is \w+/g).sort(), [
      'it is mon',
      'it is tue',
    ]);

    const refused = await space.run('no-login', {
      source: { git: { url: git.url } },
      file: 'a.kjb',
    });
    assert.equal(refused.failure.reason, 'FetchFailed');
  });

  test('parallel appends to a carried file merge, and parallel rewrites fail by name', async () => {
    const fork = (redirect) => {
      const branches = ['left', 'right'].map((name) =>
        shell(name, `echo ${name} ${redirect} /tmp/all.txt`),
      );
      const hops = [
        ['START', 'Seed'],
        ['Seed', 'left'],
        ['Seed', 'right'],
      ];
      return kjb(
        [shell('Seed', 'echo seed > /tmp/all.txt', { parallel: true }), ...branches],
        hops,
      );
    };
    const outer = kjb([
      call('Fork', 'fork.kjb'),
      shell('Count', 'echo "lines=$(wc -l < /tmp/all.txt)"'),
    ]);
    const merged = await space.run('merge', inlineJob(outer, {}, { 'fork.kjb': fork('>>') }));
    assert.deepEqual(merged.files, { count: 1, bytes: 16, examples: ['/kettle/tmp/all.txt'] });
    assert.match(await space.logs('merge'), /lines=3/);

    const { failure } = await space.run('clash', inlineJob(fork('>')));
    assert.equal(failure.reason, 'FilesNotCarried');
    assert.match(failure.cause, /tmp\/all\.txt/);
  });

  test('a workspace keeps files between pods and between runs, and nothing is carried', async (t) => {
    await createClaim(t, space, 'files');
    const job = kjb([
      shell('Add', 'echo line >> /tmp/kept.txt'),
      shell('Count', 'echo "lines=$(wc -l < /tmp/kept.txt)"'),
    ]);
    const workspace = { claimName: 'files', subPath: 'nightly' };
    const first = await space.run('workspace', inlineJob(job, { workspace }));
    assert.deepEqual([first.phase, first.files], ['Succeeded', undefined], first.message);
    assert.match(await space.logs('workspace'), /lines=1/);

    await space.run('workspace-again', inlineJob(job, { ...ONE_POD, workspace }));
    assert.match(await space.logs('workspace-again'), /lines=2/);
  });

  test('a file that cannot run is refused before anything does', async () => {
    const job = kjb([shell('First', 'true'), { name: 'Odd', type: 'NO_SUCH_ENTRY' }]);
    const status = await space.run('odd', inlineJob(job, { retry: { limit: 2 } }));
    assert.deepEqual([status.failure.reason, status.failure.entry], ['Unsupported', 'Odd']);
    assert.deepEqual(outline(status), []);
  });

  test('the API server refuses specs that make no sense', async () => {
    const valid = inlineJob('');
    const invalid = [
      [{ source: { inline: {}, configMap: { name: 'a' } } }, /exactly one of inline/],
      [{ file: '../up.kjb' }, /relative path/],
      [{ file: 'notes.txt' }, /spec\.file/],
      [{ source: { git: { url: 'https://me:password@localhost/a.git' } } }, /git\.url/],
      [{ placement: { entries: 'SinglePod', steps: 'PodPerStep' } }, /cannot go with/],
      [{ podTemplate: { volumes: [{ name: 'a', hostPath: { path: '/none' } }] } }, /hostPath/],
    ];
    for (const [change, message] of invalid) {
      await assert.rejects(space.submit('invalid', { ...valid, ...change }), message);
    }
  });

  test('the operator may not read Secrets or logs', async () => {
    const as = `--as=system:serviceaccount:${OPERATOR_NAMESPACE}:samovar-operator`;
    for (const request of [
      ['get', 'secrets'],
      ['list', 'secrets'],
      ['get', 'pods', '--subresource=log'],
    ]) {
      const answer = kubectl(['auth', 'can-i', ...request, '-n', space.name, as]);
      await assert.rejects(answer, { code: 1 });
    }
  });
});
