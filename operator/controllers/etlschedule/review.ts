import type { EtlJob } from '../../api/etljob.js';
import type { EtlScheduleSpec } from '../../api/etlschedule-spec.js';
import type { EtlScheduleStatus, TickOutcome } from '../../api/etlschedule-status.js';
import type { EtlSchedule } from '../../api/etlschedule.js';
import type { Notice } from '../../kube/events.js';
import type { WebhookNotice } from '../../notices/webhook-notice.js';
import { Ledger } from './ledger.js';
import { runOf, timetableOf, type NewJob, type Run } from './runs.js';
import type { Timetable } from './timetable.js';

/** What is kept of each schedule, for those that come after it. */
export interface Upstream {
  spec: Pick<EtlScheduleSpec, 'schedule' | 'timeZone' | 'after'>;
  status: EtlScheduleStatus;
}

/** One look at one EtlSchedule. Its phases decide here what is to be done, and do none of it. */
export class Review {
  readonly schedule: EtlSchedule;
  readonly spec: EtlScheduleSpec;
  readonly status: EtlScheduleStatus;
  readonly timetable: Timetable;
  readonly ledger: Ledger;
  /** In the order in which they were asked for. */
  readonly runs: Run[];
  readonly findUpstream: (name: string) => Upstream | undefined;
  readonly now: number;
  wakeAt = Infinity;

  readonly newJobs: NewJob[] = [];
  readonly misses: WebhookNotice[] = [];
  readonly events: Notice[] = [];
  /** Null removes an annotation. */
  readonly annotations = new Map<Run, Record<string, string | null>>();
  readonly discarded = new Set<Run>();

  /** It throws if the schedule has no usable timetable. */
  constructor(
    schedule: EtlSchedule,
    jobs: EtlJob[],
    findUpstream: Review['findUpstream'],
    now: number,
  ) {
    this.schedule = schedule;
    this.spec = schedule.spec;
    this.status = structuredClone(schedule.status);
    this.timetable = timetableOf(schedule);
    this.ledger = new Ledger(this.status, this.timetable.zone.id);
    const order = ({ job, scheduledAt }: Run) => job.metadata.creationTimestamp + scheduledAt;
    this.runs = jobs.map(runOf).sort((a, b) => order(a).localeCompare(order(b)));
    this.findUpstream = findUpstream;
    this.now = now;
  }

  /** If the time is yet to come, there is another look then. */
  hasReached(time: number): boolean {
    if (time > this.now) this.wakeAt = Math.min(this.wakeAt, time);
    return time <= this.now;
  }

  record(tick: string, outcome: TickOutcome): void {
    this.ledger.record(tick, outcome, this.timetable.schedule);
  }

  annotate(run: Run, name: string, value: string | null): void {
    if (run.job.metadata.annotations?.[name] === value) return;
    this.annotations.set(run, { ...this.annotations.get(run), [name]: value });
  }

  tell(type: Notice['type'], reason: string, message: string): void {
    this.events.push({ type, reason, message });
  }

  reportMiss(key: string, tick: string | undefined, cause: string): void {
    this.misses.push({ event: 'Missed', key, schedule: this.schedule.metadata.name, tick, cause });
    this.status.lastMissAt = new Date(this.now).toISOString();
    this.tell('Warning', 'Missed', cause);
  }
}
