import type { EtlSchedule } from '../../operator/api/etlschedule.js';
import { isSettled } from '../../operator/controllers/etlschedule/admission.js';
import {
  buildRun,
  timetableOf,
  type NewJob,
  type RunRequest,
} from '../../operator/controllers/etlschedule/runs.js';
import { momentAt } from '../../operator/controllers/etlschedule/time-values.js';
import { SamovarError, type ErrorCode } from '../../runner/errors.js';
import { connect } from '../cluster/connect.js';
import { EXIT_CODES } from '../exit-codes.js';
import { ledgerOf, RunClient, type Ending } from './run-client.js';
import { manualSuffix, readTick, tickAt, timeOfJob } from './scheduled-time.js';
import { jobFromTemplate, readTemplate } from './template.js';

export interface SubmitFlags {
  schedule?: string;
  at?: string;
  jobName?: string;
  wait?: boolean;
  again?: boolean;
  param?: Record<string, string>;
  timeParam?: Record<string, string>;
  timeZone?: string;
  daily?: boolean;
  pinClock?: boolean;
  namespace?: string;
}

/** Gives the exit code. */
export async function submit(file: string | undefined, flags: SubmitFlags): Promise<number> {
  if ((file === undefined) === (flags.schedule === undefined)) {
    throw new SamovarError('Usage', 'give either a template or --schedule');
  }
  const ending = await (file ? submitTemplate(file, flags) : submitTick(flags.schedule!, flags));
  if (!ending || !flags.wait) return 0;
  console.log(`${ending.outcome}: ${ending.message}`);
  if (ending.outcome === 'Succeeded') return 0;
  return EXIT_CODES[ending.reason as ErrorCode] ?? EXIT_CODES.Failed;
}

async function submitTemplate(file: string, flags: SubmitFlags): Promise<Ending | undefined> {
  const template = await readTemplate(file);
  const job = jobFromTemplate(template, flags, Date.now());
  const runs = new RunClient(await connect(flags.namespace ?? template.metadata.namespace));
  await start(runs, job, flags);
  if (!flags.wait) return undefined;
  const ending = await runs.follow(job.metadata.name, console.log);
  return ending ?? { outcome: 'Failed', message: 'the EtlJob was deleted before its end was seen' };
}

async function submitTick(name: string, flags: SubmitFlags): Promise<Ending | undefined> {
  const runs = new RunClient(await connect(flags.namespace));
  const schedule = await runs.schedule(name);
  const request = requestOf(schedule, flags, Date.now());
  if (!request) return void console.log(`${flags.jobName} is for no tick that is in force`);
  const outcome = request.id === undefined ? undefined : ledgerOf(schedule).outcomeOf(request.id);
  if (isSettled(outcome, request.trigger)) {
    console.log(`${request.id} is in the ledger as ${outcome}; only --again runs it once more`);
    return { outcome: outcome!, message: 'it was not run again' };
  }
  const job = buildRun(schedule, timetableOf(schedule).zone, request);
  await start(runs, job, { ...flags, again: flags.again ?? outcome === 'Skipped' });
  if (!flags.wait) return undefined;
  return (await runs.follow(job.metadata.name, console.log)) ?? runs.recall(name, request.id);
}

/** A CronJob that is resumed fires for a tick of the time in which it was suspended: not so here. */
export function requestOf(
  schedule: EtlSchedule,
  flags: SubmitFlags,
  now: number,
): RunRequest | undefined {
  const timetable = timetableOf(schedule);
  const trigger = flags.again ? 'Rerun' : 'Manual';
  if (flags.at) return { ...readTick(flags.at, timetable), trigger };
  const fired = flags.jobName === undefined ? undefined : timeOfJob(flags.jobName, now);
  if (fired === undefined) {
    return { ...momentAt(now, timetable.zone), trigger, suffix: manualSuffix(flags.jobName) };
  }
  const tick = tickAt(momentAt(fired, timetable.zone), timetable);
  const since = schedule.status.timetable?.since ?? new Date(now).toISOString();
  if (!tick || schedule.spec.suspend || tick.at < Date.parse(since)) return undefined;
  return { ...tick, trigger: flags.again ? 'Rerun' : 'Schedule' };
}

async function start(runs: RunClient, job: NewJob, { param, again }: SubmitFlags): Promise<void> {
  if (param) job.spec.parameters = { ...job.spec.parameters, ...param };
  const isNew = await runs.start(job, () => again ?? false);
  console.log(`etljob/${job.metadata.name} ${isNew ? 'created' : 'exists already'}`);
}
