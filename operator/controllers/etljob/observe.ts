import { fragmentTask } from '../../../runner/pod/layout.js';
import type { AttemptRecord, RunFailure } from '../../api/etljob-status.js';
import { lastWarning } from '../../kube/events.js';
import { judgePod, type Judgement } from '../../pods/judge.js';
import { isOver, type PodState } from '../../pods/pod-state.js';
import { PREPARATION, type ActiveRun } from './active-run.js';
import { dispatch, dispatchFragment, fragmentPodName } from './dispatch.js';
import { findEntry } from './entries.js';
import { acceptReport, giveUp } from './outcomes.js';
import { after } from './pass.js';
import { overridesFor } from './policy.js';
import { checkProgress, checkReport, clip, type CheckedStep } from './report.js';

const MOST_PODS_OF_TRANSFORMATION = 1000;

/** Takes in what each started attempt has said, and what has become of its pods. */
export async function observeAttempts(run: ActiveRun): Promise<void> {
  for (const attempt of run.record.attempts.filter((one) => one.pod)) await observe(run, attempt);
}

async function observe(run: ActiveRun, attempt: AttemptRecord): Promise<void> {
  const { pass, store } = run;
  // The pod first: if it had ended by then, any report of its is in the store by now.
  const pod = await pass.services.fleet.find(pass.namespace, attempt.pod!);
  const [report, progress, claimed] = await Promise.all([
    store.readBytes('report', attempt.id),
    store.readBytes('progress', attempt.id),
    store.isClaimed(attempt.id),
  ]);
  const { steps, fragments } = checkProgress(progress);
  if (report) {
    const checked = checkReport(report, attempt.execution === PREPARATION);
    showSteps(run, attempt, checked.steps, fragments);
    // The fate of a fragment's pod says more than its planner can.
    if (checked.outcome.kind === 'lost') await observeFragments(run, attempt, fragments);
    return acceptReport(run, attempt, checked);
  }

  const judgement = judge(run, attempt.pod!, pod, claimed, attempt.startedAt!);
  if (judgement.kind === 'lost') {
    return giveUp(run, attempt, await failureOf(run, attempt.pod!, pod, judgement));
  }
  if (attempt.stopping && !claimed) return giveUp(run, attempt, attempt.stopping);
  if (!claimed) dispatch(run, attempt, pod !== undefined);

  showSteps(run, attempt, steps, fragments);
  enforceDeadline(run, attempt);
  if (fragments.length > 0) admitFragments(run, attempt, fragments.length + 1);
  for (const number of await observeFragments(run, attempt, fragments)) {
    dispatchFragment(run, attempt, { number, title: fragments[number - 1] });
  }
}

function showSteps(run: ActiveRun, attempt: AttemptRecord, steps: CheckedStep[], titles: string[]) {
  const { job, status } = run.pass;
  const entry = findEntry(status, run.assignmentOf(attempt));
  if (!entry || steps.length === 0) return;
  entry.steps = steps.map(({ fragment: number, ...step }) => {
    const title = titles[number - 1];
    return { ...step, pod: title && fragmentPodName(job, attempt, { number, title }) };
  });
}

function enforceDeadline(run: ActiveRun, attempt: AttemptRecord): void {
  const { deadlineSeconds } = overridesFor(run.spec, run.assignmentOf(attempt));
  if (deadlineSeconds && run.pass.hasReached(after(attempt.startedAt!, deadlineSeconds))) {
    const cause = `it ran past its deadline of ${deadlineSeconds} s`;
    attempt.stopping ??= { reason: 'EntryDeadlineExceeded', cause };
  }
}

/** All at once, since a transformation's steps all run at once. */
function admitFragments({ pass }: ActiveRun, attempt: AttemptRecord, pods: number): void {
  if (attempt.fragmentsStartedAt || attempt.stopping) return;
  const limit = Math.min(pass.services.capacity.limits.pods, MOST_PODS_OF_TRANSFORMATION);
  if (pods > limit) {
    const cause = `it needs ${pods} pods at once, and the limit is ${limit}; change placement.steps`;
    attempt.stopping = { reason: 'LimitExceeded', cause };
    return;
  }
  attempt.fragments = pods;
  if (pass.admit({ runs: 0, pods, isGroup: true })) attempt.fragmentsStartedAt = pass.timestamp;
}

/** Tells the attempt to stop if a fragment is lost. Gives those whose pods are yet to be made. */
async function observeFragments(run: ActiveRun, attempt: AttemptRecord, titles: string[]) {
  const { pass, store } = run;
  if (!attempt.fragmentsStartedAt || attempt.stopping) return [];
  const missing = [];
  for (const [index, title] of titles.slice(0, attempt.fragments! - 1).entries()) {
    const task = fragmentTask(attempt.id, index + 1);
    const name = fragmentPodName(pass.job, attempt, { number: index + 1, title });
    const pod = await pass.services.fleet.find(pass.namespace, name);
    if (pod?.stage === 'running' && !isOver(pod, pass.now)) continue;
    if (await store.readBytes('part', task)) continue;
    const judgement = judge(
      run,
      name,
      pod,
      await store.isClaimed(task),
      attempt.fragmentsStartedAt,
    );
    if (judgement.kind === 'missing') missing.push(index + 1);
    if (judgement.kind !== 'lost') continue;
    attempt.stopping = { ...(await failureOf(run, name, pod, judgement)), step: title };
    return [];
  }
  return missing;
}

function judge(
  { pass, spec }: ActiveRun,
  name: string,
  pod: PodState | undefined,
  claimed: boolean,
  admittedAt: string,
): Judgement {
  const startBy = after(admittedAt, spec.startTimeoutSeconds ?? pass.services.startTimeoutSeconds);
  const refusal = pass.memory.refusals.get(name);
  const judgement = judgePod({ pod, claimed, refusal, startBy, now: pass.now });
  if (judgement.kind === 'running' || judgement.kind === 'lost') return judgement;
  pass.hasReached(startBy);
  if (judgement.trouble) {
    const { reason, cause } = judgement.trouble;
    pass.waiting ??= { reason, message: clip(`The pod ${name} ${cause}`) };
  }
  return judgement;
}

async function failureOf(
  { pass }: ActiveRun,
  name: string,
  pod: PodState | undefined,
  { trouble }: Extract<Judgement, { kind: 'lost' }>,
): Promise<RunFailure> {
  const isUnexplained = pod?.stage === 'starting' && !pod.trouble;
  const warning =
    isUnexplained && (await lastWarning(pass.services.client, pass.namespace, pod.uid));
  return {
    reason: trouble.reason,
    cause: clip(`the pod ${name} ${trouble.cause}${warning ? `: ${warning}` : ''}`),
    pod: name,
    logTail: trouble.logTail && clip(trouble.logTail),
  };
}
