import fs from 'node:fs/promises';
import path from 'node:path';
import * as tar from 'tar';
import type { CheckSettings } from '../../check/check.js';
import type { Problem, TreeHealth } from '../../check/regressions.js';
import { messageOf } from '../../errors.js';
import { OBJECT_NAMES, type RunObjects } from '../../transport/control/run-objects.js';
import { RunStore } from '../../transport/control/run-store.js';
import { MOUNTS, SOURCE_ROOT } from '../layout.js';
import { persistently, type Session } from '../session.js';
import type { ReportDraft, Work } from '../work.js';
import { downloadBundle, packBundle, storeBundle, type Bundle } from './bundle.js';
import { fetchFluxArtifact, type FluxArtifact } from './flux.js';
import { fetchGit, resolveRef, type GitRequest } from './git.js';

const MOST_PROBLEMS = 20;

export interface PollRequest {
  origin: { git: GitRequest } | { flux: FluxArtifact };
  /** The store that holds the repository's bundles. */
  store: string;
  check: CheckSettings;
  /** Files that resources in the cluster run, each with the name of one such resource. */
  filesInUse: Record<string, string>;
  /** The last good commit. */
  current?: { commit: string; digest: string };
  /** The commit that was judged last, if it was on the same terms. */
  judged?: string;
  /** The commit that was turned down last. */
  rejected?: string;
  /** A commit to take whatever it breaks, or the start of its id. */
  accepted?: string;
}

export type PollResult =
  | { verdict: 'unchanged' }
  | {
      verdict: 'accepted';
      commit: string;
      digest: string;
      files: number;
      runnableFiles: number;
      problems: Problem[];
    }
  /** `currentDigest` is that of the last good commit, which may have been stored anew. */
  | { verdict: 'rejected'; commit: string; currentDigest?: string; problems: Problem[] };

/** Looks for a new commit, checks it against the last good one, and stores it if it is no worse. */
export async function poll({ session }: Work, requestJson: string): Promise<ReportDraft> {
  const request = JSON.parse(requestJson) as PollRequest;
  const { origin } = request;
  const head =
    'git' in origin
      ? await resolveRef(origin.git, await newScratch(), session.signal)
      : origin.flux.commit;
  const result: PollResult =
    head === request.judged ? { verdict: 'unchanged' } : await judge(session, request);
  session.log.at('Basic').basic(`Commit ${head} is ${result.verdict}`);
  return { outcome: { case: 'polledJson', value: JSON.stringify(result) } };
}

async function judge(session: Session, request: PollRequest): Promise<PollResult> {
  const { findRegressions, healthOfTree, summariseHealth } =
    await import('../../check/regressions.js');
  const examine = async (bundle: Bundle) => {
    await layOut(bundle);
    return healthOfTree(SOURCE_ROOT, request.check);
  };
  const { objects } = new RunStore(session.store.connection, request.store);
  const head = await fetchHead(session, request.origin);
  const { commit, digest } = head;
  const isForced = request.accepted && commit.startsWith(request.accepted);
  const after = await examine(head);

  if (request.current && request.current.digest !== digest && !isForced) {
    const good = await recoverCurrent(session, objects, request.origin, request.current);
    const problems = [];
    if (good) {
      const before = await examine(good);
      problems.push(...removedInUse(request, before, after), ...findRegressions(before, after));
    }
    // With nothing to compare it with, an earlier verdict stands.
    if (problems.length > 0 || (!good && commit === request.rejected)) {
      const shown = show(session, problems);
      return { verdict: 'rejected', commit, currentDigest: good?.digest, problems: shown };
    }
  }
  await keep(objects, head);
  const { problems, ...counts } = summariseHealth(after);
  return { verdict: 'accepted', commit, digest, ...counts, problems: show(session, problems) };
}

function removedInUse({ filesInUse }: PollRequest, before: TreeHealth, after: TreeHealth) {
  return Object.entries(filesInUse)
    .filter(([file]) => before.has(file) && !after.has(file))
    .map(([file, user]) => ({ file, cause: `it is removed, and the ${user} runs it` }));
}

function show({ secrets }: Session, problems: Problem[]): Problem[] {
  return problems.slice(0, MOST_PROBLEMS).map((problem) => {
    return { ...problem, cause: secrets.redact(problem.cause).slice(0, 2048) };
  });
}

async function fetchHead({ signal }: Session, origin: PollRequest['origin']) {
  const scratch = await newScratch();
  const { folder, commit } =
    'git' in origin
      ? await fetchGit(origin.git, scratch, signal)
      : {
          folder: await fetchFluxArtifact(origin.flux, scratch, signal),
          commit: origin.flux.commit,
        };
  const archive = path.join(scratch, 'source.tgz');
  return { archive, commit, digest: await packBundle(folder, archive) };
}

/** The last good bundle: from NATS, or else from Git again. Flux keeps no old artifacts. */
async function recoverCurrent(
  session: Session,
  objects: RunObjects,
  origin: PollRequest['origin'],
  { commit, digest }: NonNullable<PollRequest['current']>,
): Promise<Bundle | undefined> {
  if (await persistently(() => objects.has(OBJECT_NAMES.bundle(digest)))) {
    const archive = path.join(await newScratch(), 'source.tgz');
    await persistently(() => downloadBundle(objects, digest, archive));
    return { archive, digest };
  }
  if (!('git' in origin)) return undefined;
  const bundle = await fetchHead(session, { git: { ...origin.git, ref: commit } }).catch(
    (error: unknown) => session.log.at('Basic').warn(messageOf(error)),
  );
  if (bundle) await keep(objects, bundle);
  return bundle ?? undefined;
}

/** A bundle that is there already stays as it is, since a run may be reading it. */
function keep(objects: RunObjects, bundle: Bundle): Promise<void> {
  const name = OBJECT_NAMES.bundle(bundle.digest);
  return persistently(async () => {
    if (!(await objects.has(name))) await storeBundle(objects, name, bundle);
  });
}

/** Where a run would have it, so that references resolve as they would there. */
async function layOut({ archive }: Bundle): Promise<void> {
  await fs.rm(SOURCE_ROOT, { recursive: true, force: true });
  await fs.mkdir(SOURCE_ROOT);
  process.chdir(SOURCE_ROOT);
  await tar.extract({ file: archive, cwd: SOURCE_ROOT, strict: true });
}

function newScratch(): Promise<string> {
  return fs.mkdtemp(`${MOUNTS.scratch}/`);
}
