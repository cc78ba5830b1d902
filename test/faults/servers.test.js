import assert from 'node:assert/strict';
import { after, before, describe } from 'node:test';
import { Load } from './support/load.js';
import { JOB, failsWithin, retried, scenario } from './support/scenario.js';
import { startWarehouse } from './support/warehouse.js';

let warehouse;

before(async () => {
  warehouse = await startWarehouse();
});

after(() => warehouse?.stop());

describe('a server or a disk that fails', { concurrency: 3 }, () => {
  scenario('the database drops the connection', { short: true }, async (space, t) => {
    const load = await Load.create(t, warehouse, space);
    await load.submit({}, { handler: false });
    await load.untilWritten();
    await warehouse.query('SELECT pg_terminate_backend($1)', await load.writers());
    load.open();
    const failure = await failsWithin(30, { space, t }, 'EntryFailed', /connection/);
    assert.equal(failure.step, 'Write');
    await load.assertRolledBack();
    await retried(space);
    await load.assertHolds();
  });

  const FILE = { type: 'TextFileOutput', separator: ',', file: { name: '${DISK}/rows' } };
  const SORT = { type: 'SortRows', directory: '${DISK}', fields: { field: { name: 'label' } } };
  for (const [what, extra] of Object.entries({ 'a file': FILE, "a sort's spill": SORT })) {
    scenario(`the disk fills under ${what}`, {}, async (space, t) => {
      const podTemplate = {
        volumes: [{ name: 'small', emptyDir: { medium: 'Memory', sizeLimit: '256Ki' } }],
        volumeMounts: [{ name: 'small', mountPath: '/small' }],
      };
      const load = await Load.create(t, warehouse, space);
      load.open();
      const spec = { podTemplate, variables: { DISK: '/small', SAMOVAR_SORT_MEMORY_MB: '1' } };
      await load.submit(spec, { extra, handler: false });
      await space.statusWhen(JOB, (status) => status.entries);
      const failure = await failsWithin(30, { space, t }, 'EntryFailed', /\/small.*(space|full)/);
      assert.equal(failure.step, 'Extra');
      await load.assertRolledBack();
      await retried(space, { variables: { DISK: '/data' } });
      await load.assertHolds();
    });
  }
});
