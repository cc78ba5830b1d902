import type { AttemptRecord } from '../../api/etljob-status.js';
import { uniqueName } from '../../api/names.js';
import { isOver } from '../../pods/pod-state.js';
import { toMachineFailure, type ActiveRun } from './active-run.js';
import { dispatch } from './dispatch.js';
import { noteEntryStart } from './entries.js';
import { sharesOnePod } from './policy.js';
import { strayPods } from './retire.js';

const CANCELLED = { reason: 'Cancelled', cause: 'its job was aborted' };

/** Makes the attempts match what the job machine wants to be running. */
export function followMachine(run: ActiveRun): void {
  const { record } = run;
  const cancellation = record.ending
    ? { reason: record.ending.reason, cause: `the run ended: ${record.ending.cause}` }
    : CANCELLED;
  for (const { id, cancelled } of run.executions()) {
    const attempt = record.attempts.find(({ execution }) => execution === id);
    if (!cancelled && !attempt) run.addAttempt(id);
    if (!cancelled || attempt?.pod) continue;
    run.apply({ type: 'lost', id, failure: toMachineFailure(cancellation) });
  }
  const wanted = run.executions().filter(({ cancelled }) => !cancelled);
  for (const attempt of record.attempts) {
    if (wanted.some(({ id }) => id === attempt.execution)) continue;
    if (attempt.pod) attempt.stopping ??= cancellation;
    else run.removeAttempt(attempt);
  }
}

/** Nothing starts or ends while a pod of an attempt that was given up may still be writing. */
export function awaitDrain(run: ActiveRun): void {
  const { pass, record, store } = run;
  if (!record.draining) return;
  if (strayPods(pass).some((pod) => !isOver(pod, pass.now))) {
    pass.waiting ??= { reason: 'Draining', message: 'Waiting for the pods of a lost attempt to end' };
    return;
  }
  record.draining = undefined;
  if (!record.attempts.some((one) => one.pod)) pass.afterWrite.push(() => store.deleteRowsets());
}

export function launchAttempts(run: ActiveRun): void {
  const { pass, record } = run;
  const isBusy = () => record.attempts.some((one) => one.pod);
  for (const attempt of record.attempts) {
    if (pass.job.spec.suspend || record.draining) break;
    if (sharesOnePod(run.spec) && isBusy()) break;
    if (!attempt.pod && isDue(run, attempt)) launch(run, attempt);
  }
  if (!isBusy()) record.sharedPod = undefined;
}

function isDue({ pass, record }: ActiveRun, { notBefore }: AttemptRecord): boolean {
  if (notBefore && !pass.hasReached(Date.parse(notBefore))) {
    pass.waiting ??= { reason: 'BackingOff', message: `An entry is tried again at ${notBefore}` };
    return false;
  }
  return record.sharedPod !== undefined || pass.admit({ runs: 0, pods: 1 });
}

function launch(run: ActiveRun, attempt: AttemptRecord): void {
  const { pass, record } = run;
  const assignment = run.assignmentOf(attempt);
  const shared = sharesOnePod(run.spec);
  const title = shared ? 'run' : (assignment?.entry ?? 'prepare');
  const pod = record.sharedPod ?? uniqueName([pass.job.metadata.name, title], attempt.id);
  attempt.pod = pod;
  attempt.startedAt = pass.timestamp;
  dispatch(run, attempt, record.sharedPod !== undefined);
  if (shared) record.sharedPod = pod;
  if (assignment) noteEntryStart(pass.status, assignment, { pod, startedAt: pass.timestamp });
}
