import type { KubeObject } from '../kube/collection.js';
import { etlScheduleSpec, type EtlScheduleSpec } from './etlschedule-spec.js';
import { etlScheduleStatus, type EtlScheduleStatus } from './etlschedule-status.js';
import { resourceOf, type Kind } from './kind.js';
import { GROUP } from './names.js';

export interface EtlSchedule extends KubeObject {
  spec: EtlScheduleSpec;
  status: EtlScheduleStatus;
}

export const ETL_SCHEDULE: Kind = {
  kind: 'EtlSchedule',
  plural: 'etlschedules',
  shortNames: ['etls'],
  description: 'Makes one EtlJob for each tick of a cron line, and records how each tick ended.',
  spec: etlScheduleSpec,
  status: etlScheduleStatus,
  columns: [
    { name: 'Schedule', type: 'string', jsonPath: '.spec.schedule' },
    { name: 'Zone', type: 'string', jsonPath: '.spec.timeZone', priority: 1 },
    { name: 'State', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].reason' },
    { name: 'Last run', type: 'string', jsonPath: '.status.lastRun.phase' },
    { name: 'Last success', type: 'string', jsonPath: '.status.lastSuccess.tick' },
    { name: 'Next run', type: 'string', jsonPath: '.status.nextRun.scheduledAt' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  ],
};

export const ETL_SCHEDULES = resourceOf(ETL_SCHEDULE);

/** On all that a schedule makes: its name; see `labelValue`. */
export const SCHEDULE_LABEL = `${GROUP}/schedule`;

/** On the EtlJobs of a schedule. */
export const RUN_ANNOTATIONS = {
  /** The schedule's exact name. */
  schedule: `${GROUP}/schedule`,
  /** Absent on a manual run. */
  tick: `${GROUP}/tick`,
  scheduledAt: `${GROUP}/scheduled-at`,
  trigger: `${GROUP}/trigger`,
} as const;

export type Trigger = 'Schedule' | 'CatchUp' | 'Backfill' | 'Rerun' | 'Manual';

/** The start of the value of `samovar.dev/stop` on a run that the policy `Replace` ends. */
export const REPLACED = 'replaced-by-';

/** Keeps an EtlJob until its outcome is in the ledger. */
export const LEDGER_FINALIZER = `${GROUP}/ledger`;
