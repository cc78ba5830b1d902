import type { Zone } from '../../../runner/values/zones.js';
import type { EtlJobSpec } from '../../api/etljob-spec.js';
import type { EtlJob } from '../../api/etljob.js';
import { SCHEDULE_DEFAULTS, type EtlScheduleSpec } from '../../api/etlschedule-spec.js';
import {
  ETL_SCHEDULES,
  LEDGER_FINALIZER,
  RUN_ANNOTATIONS,
  SCHEDULE_LABEL,
  type EtlSchedule,
  type Trigger,
} from '../../api/etlschedule.js';
import { ANNOTATIONS, labelValue, shortHash, slug } from '../../api/names.js';
import { ownedBy, type Draft } from '../../kube/collection.js';
import type { Upstream } from './review.js';
import { formatTimeValue, type Moment } from './time-values.js';
import { Timetable } from './timetable.js';

const LONGEST_NAME = 63;

const FIRST_HOLD = 'Waiting for its schedule to admit it';

export type NewJob = Draft<Omit<EtlJob, 'status'>> & { metadata: { name: string } };

export interface RunRequest extends Moment {
  trigger: Trigger;
  /** The tick's id. Absent for a manual run, which has a `suffix` for its name instead. */
  id?: string;
  suffix?: string;
}

/** What an EtlJob's metadata says of it as a run of a schedule. */
export interface Run {
  job: EtlJob;
  name: string;
  tick?: string;
  scheduledAt: string;
  trigger: Trigger;
  isHeld: boolean;
}

export function runOf(job: EtlJob): Run {
  const { name, creationTimestamp, annotations = {} } = job.metadata;
  return {
    job,
    name,
    tick: annotations[RUN_ANNOTATIONS.tick],
    scheduledAt: annotations[RUN_ANNOTATIONS.scheduledAt] ?? creationTimestamp,
    trigger: annotations[RUN_ANNOTATIONS.trigger] as Trigger,
    isHeld: ANNOTATIONS.hold in annotations,
  };
}

/** While the spec's line or zone cannot be used, the last good ones stay in force. */
export function timetableOf({ spec, status }: Upstream): Timetable {
  try {
    return new Timetable(spec);
  } catch (error) {
    if (!status.timetable) throw error;
    return new Timetable(status.timetable);
  }
}

/** The same words always give the same name, which is what makes one tick one run. */
export function runName(prefix: string, suffix: string): string {
  const end = slug(suffix.replaceAll(':', ''), 24);
  const room = LONGEST_NAME - end.length - 1;
  if (prefix.length <= room) return `${prefix}-${end}`;
  return `${slug(prefix, room - 7)}-${shortHash(prefix, 6)}-${end}`;
}

type TimeSettings = Pick<EtlScheduleSpec, 'timeParameters' | 'timeArguments' | 'pinClock'>;

/** A template's spec, with all that derives from the scheduled time. */
export function specAt(spec: EtlJobSpec, settings: TimeSettings, moment: Moment, zone: Zone) {
  const filled = structuredClone(spec);
  for (const value of settings.timeParameters ?? []) {
    const text = formatTimeValue(value, moment, zone, spec.locale);
    filled.parameters = { ...filled.parameters, [value.name]: text };
  }
  for (const value of settings.timeArguments ?? []) {
    const given = filled.arguments ?? [];
    const length = Math.max(given.length, value.position);
    filled.arguments = Array.from({ length }, (_, index) => given[index] ?? '');
    filled.arguments[value.position - 1] = formatTimeValue(value, moment, zone, spec.locale);
  }
  if (settings.pinClock) filled.pinnedClock = new Date(moment.at).toISOString();
  return filled;
}

/** It is held, so that the controller alone decides what runs, whoever asks. */
export function buildRun(schedule: EtlSchedule, zone: Zone, request: RunRequest): NewJob {
  const { name } = schedule.metadata;
  const { template, concurrencyPolicy = SCHEDULE_DEFAULTS.concurrencyPolicy } = schedule.spec;
  const spec = specAt(template.spec, schedule.spec, request, zone);
  spec.timeZone ??= zone.id;
  // A retry does not come past the schedule, but must take its turn too.
  if (concurrencyPolicy !== 'Allow') {
    spec.locks = [...(spec.locks ?? []), `schedule/${labelValue(name)}`];
  }
  return {
    metadata: {
      name: runName(name, request.id ?? request.suffix!),
      labels: { ...template.metadata?.labels, [SCHEDULE_LABEL]: labelValue(name) },
      annotations: {
        ...template.metadata?.annotations,
        [ANNOTATIONS.hold]: FIRST_HOLD,
        [RUN_ANNOTATIONS.schedule]: name,
        [RUN_ANNOTATIONS.trigger]: request.trigger,
        [RUN_ANNOTATIONS.scheduledAt]: new Date(request.at).toISOString(),
        ...(request.id && { [RUN_ANNOTATIONS.tick]: request.id }),
      },
      finalizers: [LEDGER_FINALIZER],
      ownerReferences: ownedBy(ETL_SCHEDULES, schedule),
    },
    spec,
  };
}
