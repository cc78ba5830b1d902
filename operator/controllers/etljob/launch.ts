import type { AttemptRecord } from '../../api/etljob-status.js';
import { uniqueName } from '../../api/names.js';
import { isOver } from '../../pods/pod-state.js';
import { toMachineFailure, type ActiveRun } from './active-run.js';
import { dispatch } from './dispatch.js';
import { noteEntryStart } from './entries.js';
import { strayPods } from './retire.js';
import { podGroupOf, type PodGroup } from './sharing.js';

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
    pass.waiting ??= {
      reason: 'Draining',
      message: 'Waiting for the pods of a lost attempt to end',
    };
    return;
  }
  record.draining = undefined;
  if (!record.attempts.some((one) => one.pod)) pass.afterWrite.push(() => store.deleteRowsets());
}

export function launchAttempts(run: ActiveRun): void {
  const { pass, record } = run;
  const isBusy = (group: string) => record.attempts.some((one) => one.group === group);
  for (const attempt of record.attempts.filter((one) => !one.pod)) {
    if (pass.job.spec.suspend || record.draining) break;
    const group = podGroupOf(run.spec, run.assignmentOf(attempt));
    if (group && isBusy(group.key)) continue;
    const idlePod = group && record.sharedPods?.[group.key];
    if (!isDue(run, attempt)) continue;
    if (idlePod || pass.admit({ runs: 0, pods: 1 })) launch(run, attempt, group, idlePod);
  }
  const inUse = Object.entries(record.sharedPods ?? {}).filter(([group]) => isBusy(group));
  record.sharedPods = inUse.length > 0 ? Object.fromEntries(inUse) : undefined;
}

function isDue({ pass }: ActiveRun, { notBefore }: AttemptRecord): boolean {
  if (!notBefore || pass.hasReached(Date.parse(notBefore))) return true;
  pass.waiting ??= { reason: 'BackingOff', message: `An entry is tried again at ${notBefore}` };
  return false;
}

function launch(run: ActiveRun, attempt: AttemptRecord, group?: PodGroup, idlePod?: string): void {
  const { pass, record } = run;
  const assignment = run.assignmentOf(attempt);
  const title = group?.title ?? assignment?.entry ?? 'prepare';
  const pod = idlePod ?? uniqueName([pass.job.metadata.name, title], attempt.id);
  Object.assign(attempt, { pod, group: group?.key, startedAt: pass.timestamp });
  dispatch(run, attempt, idlePod !== undefined);
  if (group) record.sharedPods = { ...record.sharedPods, [group.key]: pod };
  if (assignment) noteEntryStart(pass.status, assignment, { pod, startedAt: pass.timestamp });
}
