import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../runner/errors.js';
import { BadObject } from '../../../runner/transport/control/run-objects.js';
import { ETL_JOBS, type EtlJob } from '../../api/etljob.js';
import { hasStatus } from '../../kube/api-error.js';
import { emitEvent } from '../../kube/events.js';
import { reportChange } from '../../telemetry/runs.js';
import { ActiveRun } from './active-run.js';
import { releaseLocks } from './admission.js';
import { usageOf } from './capacity.js';
import { expire, removeLeftovers } from './clean-up.js';
import { awaitDrain, followMachine, launchAttempts } from './launch.js';
import { abandon, begin, conclude, haltIfDue, reopen, resumeIfDue } from './lifecycle.js';
import { notify } from './notify.js';
import { observeAttempts } from './observe.js';
import { Pass } from './pass.js';
import { clip } from './report.js';
import { retirePods } from './retire.js';
import { readSnapshot } from './snapshot.js';
import { summarise } from './summary.js';

/** News from NATS is not stored for the operator, so a run is looked at this often in any case. */
const POLL_MS = 10_000;

/** They decide, and change only the status. What they create is harmless if it is never used. */
const PHASES: ((pass: Pass) => void | Promise<void>)[] = [
  reopen,
  begin,
  driveRun,
  releaseLocks,
  summarise,
];

const RUN_PHASES: ((run: ActiveRun) => void | Promise<void>)[] = [
  haltIfDue,
  observeAttempts,
  resumeIfDue,
  followMachine,
  awaitDrain,
  launchAttempts,
  conclude,
];

/** They act on the status once it is stored. */
const EFFECTS = [runDeferred, retirePods, removeLeftovers, notify, expire];

export async function reconcile(pass: Pass): Promise<void> {
  const { capacity, locks } = pass.services;
  try {
    for (const phase of PHASES) await phase(pass);
  } catch (error) {
    capacity.record(pass.key, usageOf(pass.job.status));
    await showObstacle(pass, error);
    throw error;
  }
  try {
    await writeStatus(pass);
  } catch (error) {
    if (isRefusedForGood(error)) await giveUpRun(pass, error);
    throw error;
  } finally {
    capacity.record(pass.key, usageOf(pass.job.status), pass.wish);
  }
  // After a write that failed, the stored status may hold locks or not: they stay taken.
  locks.record(pass.key, pass.job.status.locks);
  for (const effect of EFFECTS) await effect(pass);
}

async function driveRun(pass: Pass): Promise<void> {
  const { run: record, finishedAt } = pass.status;
  if (!record || finishedAt) return;
  if (record.abandoned) return abandon(pass, record.abandoned);
  const lose = (what: string) =>
    abandon(pass, { reason: 'StateLost', cause: `${what}; change spec.runId to start again` });
  const spec = await readSnapshot(pass, record.revision);
  if (!spec) return lose(`the ControllerRevision ${record.revision} is gone`);
  const store = await pass.services.broker.storeOf(pass.namespace, record.id);
  if (!(await store.exists())) return lose("NATS no longer has the run's data");

  pass.wakeBy(pass.now + POLL_MS);
  const run = new ActiveRun(pass, record, spec, store);
  try {
    await run.loadGraphs();
    for (const phase of RUN_PHASES) await phase(run);
  } catch (error) {
    if (!(error instanceof BadObject)) throw error;
    lose(error.message);
  }
  // A run that was abandoned in this pass starts none of the pods that it had asked for.
  if (record.abandoned) pass.afterWrite.length = 0;
}

/** It fails if the EtlJob has changed since it was read, and then nothing is acted on. */
async function writeStatus(pass: Pass): Promise<void> {
  const { job, services } = pass;
  const status = JSON.parse(JSON.stringify(pass.status)) as EtlJob['status'];
  if (isDeepStrictEqual(status, job.status)) return;
  const jobs = services.client.collection<EtlJob>(ETL_JOBS, pass.namespace);
  const before = job.status;
  Object.assign(job, await jobs.replaceStatus({ ...job, status }));
  reportChange(job, before, pass.endedAttempts);
  for (const notice of pass.notices) {
    services.log.about(pass.key).basic(notice.message);
    emitEvent(services.client, ETL_JOBS, job, notice).catch((error: unknown) => {
      services.log.warn(`cannot emit an Event for ${pass.key}: ${messageOf(error)}`);
    });
  }
}

/** etcd's limit on the size of an object comes back as an internal error. */
function isRefusedForGood(error: unknown): boolean {
  return (
    hasStatus(error, 413, 422) ||
    (hasStatus(error, 500) && /too large|larger than/.test(error.message))
  );
}

/** The same status would be refused at every pass, and the run would never end. */
async function giveUpRun({ job, services, memory }: Pass, error: unknown): Promise<void> {
  if (!job.status.run || job.status.finishedAt) return;
  const pass = new Pass(job, services, memory);
  const cause = clip(`Kubernetes refuses the run's status: ${messageOf(error)}`, 512);
  abandon(pass, { reason: 'LimitExceeded', cause });
  summarise(pass);
  await writeStatus(pass);
}

/** Drops a half-made decision, and says in status what is in the way. */
async function showObstacle({ job, services, memory }: Pass, error: unknown): Promise<void> {
  if (job.status.finishedAt) return;
  const pass = new Pass(job, services, memory);
  pass.waiting = { reason: 'OperatorError', message: clip(`Will try again: ${messageOf(error)}`) };
  summarise(pass);
  await writeStatus(pass);
}

async function runDeferred({ afterWrite }: Pass): Promise<void> {
  for (const action of afterWrite) await action();
}
