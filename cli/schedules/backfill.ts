import { SCHEDULE_DEFAULTS } from '../../operator/api/etlschedule-spec.js';
import type { EtlSchedule } from '../../operator/api/etlschedule.js';
import { isSettled } from '../../operator/controllers/etlschedule/admission.js';
import { buildRun, timetableOf } from '../../operator/controllers/etlschedule/runs.js';
import {
  addDays,
  type Tick,
  type Timetable,
} from '../../operator/controllers/etlschedule/timetable.js';
import { SamovarError } from '../../runner/errors.js';
import { isClockRefusal } from '../../runner/job/database-clock.js';
import { LIMITS } from '../../runner/limits.js';
import { connect } from '../cluster/connect.js';
import { EXIT_CODES } from '../exit-codes.js';
import { ledgerOf, RunClient, type Ending } from './run-client.js';
import { readDay } from './scheduled-time.js';

export interface BackfillFlags {
  from: string;
  to: string;
  parallel: number;
  force?: boolean;
  again?: boolean;
  namespace?: string;
}

/** It keeps no state: the ledger and the EtlJobs say what is left to do. Gives the exit code. */
export async function backfill(name: string, flags: BackfillFlags): Promise<number> {
  const [from, to] = [readDay(flags.from), readDay(flags.to)];
  if (from > to) throw new SamovarError('Usage', `--from ${from} is after --to ${to}`);
  const runs = new RunClient(await connect(flags.namespace));
  const schedule = await runs.schedule(name);
  const ticks = pastTicks(timetableOf(schedule), from, to, Date.now());
  const waiting = openTicks(schedule, ticks, flags);
  const passed = ticks.length - waiting.length;
  const { concurrencyPolicy } = { ...SCHEDULE_DEFAULTS, ...schedule.spec };
  if (flags.parallel > 1 && concurrencyPolicy !== 'Allow') {
    console.log(`The runs take turns, since the concurrencyPolicy is ${concurrencyPolicy}`);
  }

  const failed: string[] = [];
  let succeeded = 0;
  let refusal: string | undefined;
  const work = async () => {
    for (let tick; !refusal && (tick = waiting.shift());) {
      const { outcome, message } = await runTick(runs, schedule, tick, flags);
      console.log(`${tick.id}  ${outcome}${outcome === 'Succeeded' ? '' : `: ${message}`}`);
      if (outcome === 'Succeeded') succeeded++;
      else failed.push(tick.id);
      if (isClockRefusal({ cause: message })) refusal = message;
    }
  };
  await Promise.all(Array.from({ length: flags.parallel }, work));
  if (refusal) {
    const advice = 'so every run would load the same day; use a parameter there, or --force';
    throw new SamovarError('Usage', `${refusal}, ${advice}`);
  }
  console.log(`${succeeded} succeeded, ${failed.length} failed, ${passed} skipped`);
  if (failed.length === 0) return 0;
  console.log(`Failed: ${failed.sort().join(', ')}`);
  return EXIT_CODES.Failed;
}

export function pastTicks(timetable: Timetable, from: string, to: string, now: number): Tick[] {
  const ticks: Tick[] = [];
  const today = timetable.dayOf(now);
  for (let day = from; day <= to && day <= today; day = addDays(day, 1)) {
    ticks.push(...timetable.ticksOn(day).filter(({ at }) => at <= now));
    if (ticks.length > LIMITS.backfillTicks) {
      throw new SamovarError('Usage', `a backfill may have at most ${LIMITS.backfillTicks} ticks`);
    }
  }
  if (ticks.length > 0) return ticks;
  throw new SamovarError('Usage', `${timetable.schedule} has no past tick from ${from} to ${to}`);
}

function openTicks(schedule: EtlSchedule, ticks: Tick[], { again }: BackfillFlags): Tick[] {
  if (again) return [...ticks];
  const ledger = ledgerOf(schedule);
  if (ticks.some(({ id }) => ledger.outcomeOf(id) === 'Forgotten')) {
    const until = schedule.status.forgottenUntil;
    console.log(`The ledger has forgotten the ticks up to ${until}; only --again runs those`);
  }
  return ticks.filter(({ id }) => !isSettled(ledger.outcomeOf(id), 'Backfill'));
}

/** A run that goes on already, perhaps from an interrupted backfill, is followed. */
async function runTick(
  runs: RunClient,
  schedule: EtlSchedule,
  tick: Tick,
  { again, force }: BackfillFlags,
): Promise<Ending> {
  const trigger = again ? 'Rerun' : 'Backfill';
  const job = buildRun(schedule, timetableOf(schedule).zone, { ...tick, trigger });
  job.spec.pinnedClock = new Date(tick.at).toISOString();
  job.spec.strictClock = !force;
  await runs.start(job, (old) => again ?? old.status.failure !== undefined);
  const ending = await runs.follow(job.metadata.name, (message) => {
    if (/^Waiting for the (schedule|lock) /.test(message)) console.log(`${tick.id}  ${message}`);
  });
  return ending ?? runs.recall(schedule.metadata.name, tick.id);
}
