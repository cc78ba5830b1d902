import { fromBinary } from '@bufbuild/protobuf';
import { z } from 'zod';
import { ReportSchema } from '../../../proto/generated/samovar/v1/control_pb.js';
import { messageOf } from '../../../runner/errors.js';
import type { PollResult } from '../../../runner/pod/source/poll.js';
import type { PollRecord } from '../../api/etlrepository.js';
import { clip } from '../etljob/report.js';
import { collectBundles } from './bundles.js';
import type { RepositoryPass } from './pass.js';
import { describeRejection } from './summary.js';

export type PollOutcome = PollResult | { verdict: 'failed'; cause: string };

const clipped = z.string().transform((text) => clip(text, 1024));
const whole = z.int().min(0);
const commit = z.string().max(128);
const digest = z.string().regex(/^sha256:[\da-f]{64}$/);
const problems = z
  .array(
    z.object({ file: clipped, line: whole.optional(), step: clipped.optional(), cause: clipped }),
  )
  .max(100);

const pollResult = z.discriminatedUnion('verdict', [
  z.object({ verdict: z.literal('unchanged') }),
  z.object({ verdict: z.literal('rejected'), commit, currentDigest: digest.optional(), problems }),
  z.object({
    verdict: z.literal('accepted'),
    commit,
    digest,
    files: whole,
    runnableFiles: whole,
    problems,
  }),
]);

/** The pod has read users' files, so what it says is checked. */
export function readPollReport(bytes: Uint8Array): PollOutcome {
  try {
    const { outcome } = fromBinary(ReportSchema, bytes);
    if (outcome.case === 'polledJson') return pollResult.parse(JSON.parse(outcome.value));
    if (outcome.case !== 'failureJson')
      return { verdict: 'failed', cause: clipped.parse(outcome.value) };
    return { verdict: 'failed', ...z.object({ cause: clipped }).parse(JSON.parse(outcome.value)) };
  } catch (error) {
    return { verdict: 'failed', cause: `the pod's report makes no sense: ${messageOf(error)}` };
  }
}

export function endPoll(pass: RepositoryPass, poll: PollRecord, outcome: PollOutcome): void {
  const { status, record } = pass;
  const { generation, request, accept } = poll;
  const earlier = status.lastPoll;
  status.lastPoll = { finishedAt: pass.timestamp, generation, request, accept };
  record.poll = undefined;
  if (outcome.verdict === 'failed') {
    const failure = clip(outcome.cause);
    Object.assign(status.lastPoll, { failure, failures: (earlier?.failures ?? 0) + 1 });
    if (failure !== earlier?.failure) pass.tell('Warning', 'PollFailed', failure);
    return;
  }
  record.terms = poll.terms;
  if (outcome.verdict === 'accepted') acceptCommit(pass, outcome);
  if (outcome.verdict === 'rejected') rejectCommit(pass, outcome);
  pass.afterWrite.push(() => collectBundles(pass));
}

type Verdict<Name> = Extract<PollResult, { verdict: Name }>;

function acceptCommit(pass: RepositoryPass, outcome: Verdict<'accepted'>): void {
  const { status, record } = pass;
  const { commit, digest, files, runnableFiles, problems } = outcome;
  const earlier = status.current;
  const isNew = earlier?.commit !== commit;
  const acceptedAt = isNew ? pass.timestamp : earlier.acceptedAt;
  if (earlier?.digest !== digest) record.previousDigest = earlier?.digest;
  status.current = { commit, digest, acceptedAt, files, runnableFiles, problems };
  status.rejected = undefined;
  if (isNew) pass.tell('Normal', 'CommitAccepted', `Runs now use commit ${commit}`);
}

function rejectCommit(pass: RepositoryPass, outcome: Verdict<'rejected'>): void {
  const { status } = pass;
  const { commit, currentDigest, problems } = outcome;
  if (status.current && currentDigest) status.current.digest = currentDigest;
  if (status.rejected?.commit === commit) {
    // With the last good commit lost, the pod had nothing to compare it with.
    if (problems.length > 0) status.rejected.problems = problems;
    return;
  }
  status.rejected = { commit, rejectedAt: pass.timestamp, problems };
  pass.tell('Warning', 'CommitRejected', describeRejection(status.rejected));
}
