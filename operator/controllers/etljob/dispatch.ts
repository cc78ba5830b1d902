import { create, toBinary } from '@bufbuild/protobuf';
import { AssignmentSchema, OrderSchema } from '../../../proto/generated/samovar/v1/control_pb.js';
import { fragmentTask } from '../../../runner/pod/layout.js';
import { OBJECT_NAMES } from '../../../runner/transport/control/run-objects.js';
import type { AttemptRecord } from '../../api/etljob-status.js';
import { uniqueName } from '../../api/names.js';
import type { KubeObject } from '../../kube/collection.js';
import { buildAssignment } from '../../pods/assignment.js';
import { buildRunnerPod, type PodRequest } from '../../pods/runner-pod.js';
import type { ActiveRun } from './active-run.js';
import { overridesFor } from './policy.js';

const AFTER_REFUSAL_MS = 3000;

type Fragment = NonNullable<PodRequest['fragment']>;

export function fragmentPodName(
  job: KubeObject,
  attempt: AttemptRecord,
  fragment: Fragment,
): string {
  return uniqueName([job.metadata.name, fragment.title], fragmentTask(attempt.id, fragment.number));
}

/** Hands an attempt to its pod, once status holds it. The claim makes this safe to repeat. */
export function dispatch(run: ActiveRun, attempt: AttemptRecord, podExists: boolean): void {
  const { pass, store, spec, record } = run;
  const entry = run.assignmentOf(attempt);
  const { singlePod } = overridesFor(spec, entry);
  const situation = {
    singlePod,
    pin: record.pin,
    carriedFiles: record.carriedFiles,
    logArchive: pass.status.logArchive,
  };
  const assignment = buildAssignment(spec, entry, situation);
  const shared = attempt.group !== undefined;
  const request = { ...requestOf(run, attempt), name: attempt.pod!, shared };
  pass.afterWrite.push(async () => {
    const name = OBJECT_NAMES.assignment(attempt.id);
    if (!(await store.objects.has(name))) {
      await store.objects.put(name, toBinary(AssignmentSchema, assignment));
    }
    if (!podExists) return createPod(run, { ...request, role: entry ? 'entry' : 'prepare' });
    const order = create(OrderSchema, { attempt: attempt.id });
    if (shared) await store.write('order', request.name, OrderSchema, order);
  });
}

export function dispatchFragment(run: ActiveRun, attempt: AttemptRecord, fragment: Fragment): void {
  const name = fragmentPodName(run.pass.job, attempt, fragment);
  const request: PodRequest = { ...requestOf(run, attempt), name, role: 'steps', fragment };
  run.pass.afterWrite.push(() => createPod(run, request));
}

function requestOf(run: ActiveRun, attempt: AttemptRecord) {
  const assignment = run.assignmentOf(attempt);
  const { resources, image } = overridesFor(run.spec, assignment);
  return {
    run: run.record.id,
    attempt: attempt.id,
    entry: assignment?.entry,
    resources,
    commandImage: image,
  };
}

async function createPod({ pass, spec }: ActiveRun, request: PodRequest): Promise<void> {
  const { fleet, podDefaults } = pass.services;
  const pod = buildRunnerPod(pass.job, spec, podDefaults, request);
  const refusal = await fleet.create(pass.namespace, pod);
  if (!refusal) return void pass.memory.refusals.delete(request.name);
  pass.memory.refusals.set(request.name, refusal);
  pass.wakeBy(pass.now + (refusal.isFinal ? 0 : AFTER_REFUSAL_MS));
}
