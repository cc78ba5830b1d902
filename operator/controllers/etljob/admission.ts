import { isOver } from '../../pods/pod-state.js';
import { claimOf } from './locks.js';
import type { Pass } from './pass.js';
import { podsOf } from './retire.js';

const ONE_RUN = { runs: 1, pods: 0 };

/** Takes a place under the limit on runs and all the run's locks, or none of them. */
export function admitRun(pass: Pass): boolean {
  const { job, key, status, services } = pass;
  const names = job.spec.locks ?? [];
  if (names.length === 0) {
    status.locks = undefined;
    return pass.admit(ONE_RUN);
  }
  const claim = { names, waitingSince: claimOf(job)?.waitingSince ?? pass.timestamp };
  const blocker = services.locks.blockerOf(key, claim);
  if (blocker) {
    const rival = `${blocker.job} ${blocker.holds ? 'holds' : 'is to get first'}`;
    const message = `Waiting for the lock ${blocker.lock}, which ${rival}`;
    pass.waiting ??= { reason: 'WaitingForLock', message };
  }
  const isAdmitted = !blocker && pass.admit(ONE_RUN);
  status.locks = isAdmitted ? { names } : claim;
  pass.waitsForLocks = !isAdmitted;
  // At once, since other EtlJobs are looked at while this status is being written.
  services.locks.record(key, status.locks);
  return isAdmitted;
}

/** A run that has ended or backs off holds no lock, and only one that asks keeps its place. */
export function releaseLocks(pass: Pass): void {
  const { locks, run, finishedAt } = pass.status;
  if (!locks || pass.waitsForLocks) return;
  const isUnderWay = run && !finishedAt && !run.resumeAt;
  const mayStillWrite = run?.abandoned && podsOf(pass).some((pod) => !isOver(pod, pass.now));
  if (locks.waitingSince || !(isUnderWay || mayStillWrite)) pass.status.locks = undefined;
}
