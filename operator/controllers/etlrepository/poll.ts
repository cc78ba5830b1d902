import { create, toBinary } from '@bufbuild/protobuf';
import { AssignmentSchema } from '../../../proto/generated/samovar/v1/control_pb.js';
import { SamovarError } from '../../../runner/errors.js';
import { OBJECT_NAMES } from '../../../runner/transport/control/run-objects.js';
import type { PollRecord } from '../../api/etlrepository.js';
import { lastWarning } from '../../kube/events.js';
import { judgePod } from '../../pods/judge.js';
import { runIdOf } from '../etljob/snapshot.js';
import { endPoll, readPollReport } from './outcome.js';
import type { RepositoryPass } from './pass.js';
import { createPollPod, createPollSecret, pollPodName } from './poll-pod.js';
import { buildRequest } from './request.js';
import { demandsOf, nextPollAt } from './timing.js';

const DEADLINE_MINUTES = 30;

/** Records a poll that is due. The next pass makes its pod. */
export async function beginPoll(pass: RepositoryPass): Promise<void> {
  const { repository, record, context } = pass;
  if (record.poll) return;
  const dueAt = nextPollAt(pass.draft);
  if (dueAt > pass.now) return pass.wakeBy(dueAt);
  const id = runIdOf(repository, ++record.serial);
  const poll = { id, startedAt: pass.timestamp, ...demandsOf(repository), terms: '' };
  try {
    const { request, terms } = await buildRequest(pass);
    poll.terms = terms;
    // Flux has said what the commit is, so no pod need ask.
    if ('flux' in request.origin && request.origin.flux.commit === request.judged) {
      return endPoll(pass, poll, { verdict: 'unchanged' });
    }
    const work = { case: 'pollJson', value: JSON.stringify(request) } as const;
    const assignment = toBinary(AssignmentSchema, create(AssignmentSchema, { work }));
    const store = await context.broker.storeOf(pass.namespace, id);
    await store.create();
    await store.objects.put(OBJECT_NAMES.assignment(id), assignment);
    record.poll = poll;
  } catch (error) {
    if (!(error instanceof SamovarError)) throw error;
    endPoll(pass, poll, { verdict: 'failed', cause: error.message });
  }
}

/** Takes in the report of the poll that is under way, or what has become of its pod. */
export async function observePoll(pass: RepositoryPass): Promise<void> {
  const { record, context, namespace } = pass;
  const { poll } = record;
  if (!poll) return;
  const store = await context.broker.storeOf(namespace, poll.id);
  if (poll.generation !== pass.repository.metadata.generation || !(await store.exists())) {
    record.poll = undefined;
    return;
  }
  // The pod first: if it had ended by then, any report of its is in the store by now.
  const name = pollPodName(pass, poll.id);
  const pod = await context.fleet.find(namespace, name);
  const report = await store.readBytes('report', poll.id);
  if (report) return endPoll(pass, poll, readPollReport(report));

  const claimed = await store.isClaimed(poll.id);
  // A second pod for one poll does no harm, so it need not wait for the status to be written.
  const refusal = pod || claimed ? undefined : await createPollPod(pass, poll.id);
  if (!claimed) await createPollSecret(pass, poll.id);
  const startBy = Date.parse(poll.startedAt) + context.settings.startTimeoutSeconds * 1000;
  const judgement = judgePod({ pod, claimed, refusal, startBy, now: pass.now });
  if (judgement.kind === 'running') return enforceDeadline(pass, poll);

  const isUnexplained = pod?.stage === 'starting' && !pod.trouble;
  const warning = isUnexplained && (await lastWarning(context.client, namespace, pod.uid));
  const details = [judgement.trouble?.cause ?? (warning && 'has not started'), warning];
  const cause = [...details, judgement.trouble?.logTail].filter(Boolean).join(': ');
  if (judgement.kind === 'lost') {
    endPoll(pass, poll, { verdict: 'failed', cause: `the pod ${name} ${cause}` });
  } else if (cause) {
    pass.obstacle = `The pod ${name} ${cause}`;
  }
}

function enforceDeadline(pass: RepositoryPass, poll: PollRecord): void {
  if (pass.now < Date.parse(poll.startedAt) + DEADLINE_MINUTES * 60_000) return;
  const cause = `the poll took longer than ${DEADLINE_MINUTES} minutes`;
  endPoll(pass, poll, { verdict: 'failed', cause });
}
