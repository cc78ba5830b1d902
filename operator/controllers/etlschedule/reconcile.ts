import { isDeepStrictEqual } from 'node:util';
import { messageOf, SamovarError } from '../../../runner/errors.js';
import { ETL_JOBS, type EtlJob } from '../../api/etljob.js';
import type { EtlScheduleStatus } from '../../api/etlschedule-status.js';
import {
  ETL_SCHEDULES,
  LEDGER_FINALIZER,
  RUN_ANNOTATIONS,
  SCHEDULE_LABEL,
  type EtlSchedule,
} from '../../api/etlschedule.js';
import { labelValue } from '../../api/names.js';
import { hasStatus } from '../../kube/api-error.js';
import { keyOf, type Collection } from '../../kube/collection.js';
import { emitEvent } from '../../kube/events.js';
import { sendNotice } from '../../notices/send.js';
import { isWanted } from '../../notices/webhook-notice.js';
import type { ControllerContext } from '../controller.js';
import { accountForTicks } from './accounting.js';
import { admitRuns } from './admission.js';
import { ensureCronJob } from './cron-job.js';
import { applyHistoryLimits, recordOutcomes } from './history.js';
import { Review } from './review.js';
import { conditionsOf, invalidSpec, summarise } from './summary.js';

export const PHASES = [recordOutcomes, accountForTicks, admitRuns, applyHistoryLimits];

/** Gives the time of the next look. It reads afresh: a stale ledger would let a day load twice. */
export async function reconcile(
  context: ControllerContext,
  key: string,
  findUpstream: Review['findUpstream'],
): Promise<number> {
  const { client, settings } = context;
  const [namespace, name] = key.split('/');
  const jobs = client.collection<EtlJob>(ETL_JOBS, namespace);
  const schedule = await client.collection<EtlSchedule>(ETL_SCHEDULES, namespace).get(name);
  const labelled = await jobs.list({ labelSelector: `${SCHEDULE_LABEL}=${labelValue(name)}` });
  const own = labelled.filter(
    (job) => job.metadata.annotations?.[RUN_ANNOTATIONS.schedule] === name,
  );
  if (!schedule || schedule.metadata.deletionTimestamp) {
    await letDeletionsEnd(jobs, own);
    return Infinity;
  }

  let review: Review;
  try {
    review = new Review(schedule, own, findUpstream, Date.now());
  } catch (error) {
    if (!(error instanceof SamovarError)) throw error;
    const conditions = conditionsOf(schedule, invalidSpec(error), Date.now());
    await writeStatus(context, schedule, { ...schedule.status, ...conditions });
    return Infinity;
  }
  for (const phase of PHASES) phase(review);
  // These go first, since the status says that they are done. Both are safe to repeat.
  await startRuns(jobs, review);
  await reportMisses(context, review);
  summarise(review, await ensureCronJob(client, settings, review));
  await writeStatus(context, schedule, review.status);
  emitEvents(context, review);
  await changeRuns(jobs, review);
  await letDeletionsEnd(jobs, own);
  return review.wakeAt;
}

/** A template that is refused must not keep the schedule's other runs waiting. */
async function startRuns(jobs: Collection<EtlJob>, review: Review): Promise<void> {
  for (const job of review.newJobs) {
    try {
      await jobs.create(job as EtlJob);
    } catch (error) {
      if (!hasStatus(error, 400, 403, 422)) throw error;
      const tick = job.metadata.annotations![RUN_ANNOTATIONS.tick];
      review.record(tick, 'Missed');
      review.reportMiss(tick, tick, `The run for ${tick} was refused: ${error.message}`);
    }
  }
}

async function reportMisses({ client, settings }: ControllerContext, review: Review) {
  const { spec } = review.spec.template;
  if (!isWanted(spec.notify, 'Missed')) return;
  const subject = { resource: ETL_SCHEDULES, object: review.schedule, spec };
  for (const miss of review.misses) {
    await sendNotice({ client, podDefaults: settings.podDefaults }, subject, miss);
  }
}

async function writeStatus(
  { client }: ControllerContext,
  schedule: EtlSchedule,
  wanted: EtlScheduleStatus,
): Promise<void> {
  const status = JSON.parse(JSON.stringify(wanted)) as EtlScheduleStatus;
  if (isDeepStrictEqual(status, schedule.status)) return;
  const schedules = client.collection<EtlSchedule>(ETL_SCHEDULES, schedule.metadata.namespace);
  await schedules.replaceStatus({ ...schedule, status });
}

function emitEvents({ client, log }: ControllerContext, { schedule, events }: Review): void {
  for (const event of events) {
    log.about(keyOf(schedule)).basic(event.message);
    emitEvent(client, ETL_SCHEDULES, schedule, event).catch((error: unknown) => {
      log.warn(`cannot emit an Event for ${keyOf(schedule)}: ${messageOf(error)}`);
    });
  }
}

async function changeRuns(jobs: Collection<EtlJob>, review: Review): Promise<void> {
  for (const [{ job }, annotations] of review.annotations) {
    await jobs.patchMetadata(job, { annotations: annotations as Record<string, string> });
  }
  for (const { job, isHeld } of review.discarded) {
    // One that has ended may have been retried since it was read.
    const { name, uid, resourceVersion } = job.metadata;
    await jobs.delete(name, isHeld ? { uid } : { uid, resourceVersion });
  }
}

async function letDeletionsEnd(jobs: Collection<EtlJob>, own: EtlJob[]): Promise<void> {
  for (const job of own) {
    const { deletionTimestamp, finalizers = [] } = job.metadata;
    if (!deletionTimestamp || !finalizers.includes(LEDGER_FINALIZER)) continue;
    const others = finalizers.filter((one) => one !== LEDGER_FINALIZER);
    await jobs.patchMetadata(job, { finalizers: others });
  }
}
