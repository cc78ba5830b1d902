import type { JobState } from '../../../runner/job/state.js';
import { displayValue } from '../../../runner/pod/sealing.js';
import { settleConditions, type WantedCondition } from '../../api/conditions.js';
import type { EtlJobStatus } from '../../api/etljob-status.js';
import { trimEntries } from './entries.js';
import { describeRunFailure } from './failures.js';
import type { Pass } from './pass.js';
import { clip } from './report.js';
import { findWarnings, type Warning } from './warnings.js';

const MOST_VARIABLE_BYTES = 48 * 1024;

interface Standing {
  phase: NonNullable<EtlJobStatus['phase']>;
  reason: string;
  message: string;
}

/** Derives all that people and tools read from the run's record. */
export function summarise(pass: Pass): void {
  const { status, job, timestamp } = pass;
  const hasSucceeded = status.finishedAt && !status.failure;
  const warnings = hasSucceeded ? findWarnings(job.spec, status) : [];
  const standing = hasSucceeded ? standingOfSuccess(warnings) : standingOf(pass);
  const { generation } = job.metadata;
  status.observedGeneration = generation;
  status.phase = standing.phase;
  status.message = standing.message;
  status.warnings = warnings.length > 0 ? warnings.map(({ reason }) => reason) : undefined;
  status.conditions = settleConditions(
    status.conditions,
    conditionsOf(standing),
    generation,
    timestamp,
  );
  status.entries &&= trimEntries(status.entries);
  if (status.run?.state) status.variables = variablesOf(JSON.parse(status.run.state) as JobState);
}

function standingOfSuccess(warnings: Warning[]): Standing {
  const but = warnings.length > 0 ? `, but ${warnings.map(({ cause }) => cause).join('; ')}` : '';
  return { phase: 'Succeeded', reason: 'Succeeded', message: `The run has succeeded${but}` };
}

function standingOf({ status, job, waiting }: Pass): Standing {
  const { failure, run, entries = [] } = status;
  if (failure)
    return { phase: 'Failed', reason: failure.reason, message: describeRunFailure(failure) };
  if (job.spec.suspend && !run?.attempts.some((attempt) => attempt.pod)) {
    return { phase: 'Suspended', reason: 'Suspended', message: 'spec.suspend is set' };
  }
  const phase = run?.state ? 'Running' : 'Pending';
  if (waiting) return { phase, ...waiting };
  if (run?.ending) return { phase, reason: 'Stopping', message: describeRunFailure(run.ending) };
  if (phase === 'Pending') return { phase, reason: 'Preparing', message: 'Fetching the source' };
  const names = entries.filter((one) => one.phase === 'Running').map(({ name }) => name);
  return { phase, reason: 'Running', message: clip(`Running ${names.join(', ')}`.trim(), 256) };
}

/** `Complete` and `Failed` are a Job's. The others are those by which kstatus judges health. */
function conditionsOf({ phase, reason, message }: Standing): WantedCondition[] {
  const holds = (type: string, isTrue: boolean): WantedCondition => {
    return { type, status: isTrue ? 'True' : 'False', reason, message };
  };
  const isUnderWay = phase === 'Pending' || phase === 'Running';
  return [
    holds('Complete', phase === 'Succeeded'),
    holds('Failed', phase === 'Failed'),
    holds('Ready', phase === 'Succeeded'),
    ...(isUnderWay ? [holds('Reconciling', true)] : []),
    ...(phase === 'Failed' ? [holds('Stalled', true)] : []),
  ];
}

function variablesOf({ root }: JobState): Record<string, string> {
  let room = MOST_VARIABLE_BYTES;
  const shown = Object.entries(root.variables).flatMap(([name, value]) => {
    if (value === null || name.startsWith('Internal.')) return [];
    const pair = [clip(name), clip(displayValue(value))] as const;
    room -= Buffer.byteLength(pair.join(''));
    return room >= 0 ? [pair] : [];
  });
  return Object.fromEntries(shown);
}
