import { describeFailure } from '../../../runner/errors.js';
import { settleConditions, type WantedCondition } from '../../api/conditions.js';
import type { EtlRepositoryStatus } from '../../api/etlrepository.js';
import { clip } from '../etljob/report.js';
import type { RepositoryPass } from './pass.js';
import { awaitsPoll } from './timing.js';

interface Standing {
  /** The condition that holds, of those by which kstatus judges health. */
  type?: 'Ready' | 'Reconciling' | 'Stalled';
  reason: string;
  message: string;
}

/** Derives the message and the conditions. A routine poll changes neither. */
export function summarise(pass: RepositoryPass): void {
  const { status, repository, timestamp } = pass;
  const { generation } = repository.metadata;
  const { type, reason, message: fullMessage } = standingOf(pass);
  const message = clip(fullMessage);
  const conditions: WantedCondition[] = [
    { type: 'Ready', status: type === 'Ready' ? 'True' : 'False', reason, message },
    availabilityOf(status),
  ];
  if (type && type !== 'Ready') conditions.push({ type, status: 'True', reason, message });
  status.observedGeneration = generation;
  status.message = message;
  status.conditions = settleConditions(status.conditions, conditions, generation, timestamp);
}

export function describeRejection({
  commit,
  problems,
}: NonNullable<EtlRepositoryStatus['rejected']>) {
  const causes = problems.slice(0, 3).map((one) => describeFailure({ ...one, code: 'Failed' }));
  const more = problems.length > causes.length ? '; and more' : '';
  return `Commit ${commit} is turned down: ${causes.join('; ')}${more}`;
}

function standingOf({ draft, status, record, obstacle }: RepositoryPass): Standing {
  const { current, rejected, lastPoll } = status;
  const { suspend } = draft.spec;
  if (obstacle) return { type: 'Reconciling', reason: 'PollDelayed', message: obstacle };
  if (awaitsPoll(draft)) return { type: 'Reconciling', reason: 'Polling', message: 'Polling' };
  if (lastPoll?.failure && (!suspend || record.bundleLostAt)) {
    return { type: 'Reconciling', reason: 'PollFailed', message: lastPoll.failure };
  }
  if (rejected) {
    return { type: 'Stalled', reason: 'CommitRejected', message: describeRejection(rejected) };
  }
  if (!current) return { reason: 'Suspended', message: 'spec.suspend is set' };
  const { reason, message } = availabilityOf(status);
  if (record.bundleLostAt) return { type: 'Reconciling', reason, message };
  return { type: 'Ready', reason: suspend ? 'Suspended' : reason, message };
}

function availabilityOf({ current, run }: EtlRepositoryStatus): WantedCondition {
  const type = 'Available';
  if (!current)
    return { type, status: 'False', reason: 'NoCommit', message: 'It has no commit yet' };
  const { commit, files, runnableFiles } = current;
  if (run?.bundleLostAt) {
    return {
      type,
      status: 'False',
      reason: 'BundleLost',
      message: `NATS no longer has commit ${commit}`,
    };
  }
  const message = `Runs use commit ${commit}, in which ${runnableFiles} of ${files} files can run`;
  return { type, status: 'True', reason: 'CommitAccepted', message };
}
