import assert from 'node:assert/strict';
import { test } from 'node:test';
import { streamNames } from '../../cluster/support/nats.js';
import { Space } from '../../cluster/support/space.js';
import { eventually } from '../../support/processes.js';

export const IS_SHORT = process.env.SAMOVAR_FAULTS === 'short';
export const SEED = Number(process.env.SAMOVAR_FAULTS_SEED ?? 1);

/** The name of the EtlJob in a scenario that has only one. */
export const JOB = 'job';

/**
 * A test in a namespace of its own, in which nothing may be left once its EtlJobs are deleted.
 * `short` puts it in the subset for CI.
 */
export function scenario(title, { short = false, minutes = 8 }, body) {
  if (IS_SHORT && !short) return;
  test(title, { timeout: minutes * 60_000 }, async (t) => {
    const space = await Space.create('faults');
    t.after(() => space.remove());
    await body(space, t);
    if ((await space.get('etljobs')).items.length === 0) return;
    await space.kubectl(['delete', 'etljobs', '--all', '--timeout=180s']);
    await eventually(
      'what the runs owned to go',
      async () => {
        const owned = await space.get('pods,secrets,controllerrevisions', '-l', 'samovar.dev/job');
        return owned.items.length === 0;
      },
      180,
    );
    assert.deepEqual(await streamNames(space.name), []);
  });
}

/** A run that has succeeded keeps no running pod, and no stream or object store. */
export async function succeeded(space, name = JOB) {
  const status = await space.finished(name);
  assert.equal(status.phase, 'Succeeded', status.message);
  await eventually('the run to be tidied', async () => {
    const isLive = ({ status }) => ['Pending', 'Running'].includes(status.phase);
    if ((await space.pods(name)).some(isLive)) return false;
    return !(await streamNames(space.name)).some((stream) => stream.includes(status.run.id));
  });
  return status;
}

/** Asserts how the run fails, and that it does within the time that the manual states. */
export async function failsWithin(seconds, { space, t }, reason, cause) {
  const since = Date.now();
  const { failure, finishedAt, message } = await space.finished(JOB);
  assert.equal(failure?.reason, reason, message);
  assert.match(failure.cause, cause);
  const took = Math.max(Date.parse(finishedAt) - since, 0) / 1000;
  t.diagnostic(`failed after ${took.toFixed(1)} s: ${message}`);
  // CI shares its cores, so only the full set judges time.
  if (!IS_SHORT) assert.ok(took <= seconds, `it took ${took} s`);
  return failure;
}

export async function retried(space, mend) {
  if (mend) await space.patch(JOB, mend);
  await space.request(JOB, 'retry');
  return succeeded(space);
}
