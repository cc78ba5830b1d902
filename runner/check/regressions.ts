import path from 'node:path';
import { CallGraph } from './calls.js';
import { checkingHost, type CheckSettings } from './check.js';
import { findProjectFiles } from './project-files.js';
import type { Remark } from './findings.js';
import { surveyFile } from './survey.js';

export interface Problem {
  /** Relative to the tree. */
  file: string;
  line?: number;
  step?: string;
  cause: string;
}

interface FileHealth {
  malformed: Problem[];
  unsupported: Problem[];
  missingCalls: Problem[];
  /** The file itself, and all that it calls at any depth. */
  reach: string[];
}

/** What `check` says of whether each Kettle file of a tree can run, by relative path. */
export type TreeHealth = Map<string, FileHealth>;

export async function healthOfTree(root: string, settings: CheckSettings): Promise<TreeHealth> {
  const { kettleFiles } = await findProjectFiles([path.resolve(root)]);
  // It keeps no models, so that a large tree fits in a small pod.
  const host = checkingHost(settings);
  const calls = await CallGraph.of(kettleFiles, host);
  const relative = (file: string) => path.relative(root, file);
  const health: TreeHealth = new Map();
  for (const file of kettleFiles) {
    const remarks = [...(await surveyFile(file, host)).remarks, ...calls.missingFrom(file)];
    const problemsOf = (wanted: Remark['code']) =>
      remarks
        .filter(({ code }) => code === wanted)
        .map(({ line, step, message }) => {
          const cause = message.replaceAll(`${path.resolve(root)}/`, '');
          return { file: relative(file), line, step: step ?? undefined, cause };
        });
    health.set(relative(file), {
      malformed: problemsOf('cannot-load'),
      unsupported: problemsOf('unsupported'),
      missingCalls: problemsOf('missing-file'),
      reach: [...calls.reach(file)].map(relative),
    });
  }
  return health;
}

function errorsOf(health?: FileHealth): Problem[] {
  return health ? [...health.malformed, ...health.unsupported] : [];
}

export function summariseHealth(tree: TreeHealth) {
  const all = [...tree.values()];
  return {
    files: all.length,
    runnableFiles: all.filter((one) => errorsOf(one).length === 0).length,
    problems: [...all.flatMap(errorsOf), ...all.flatMap((one) => one.missingCalls)],
  };
}

/**
 * What is worse in `after` than in `before`. A file that could never run stands in nobody's way,
 * and nor does a new one that is sound but unsupported, until a file that could run calls it.
 */
export function findRegressions(before: TreeHealth, after: TreeHealth): Problem[] {
  const found = new Set<Problem>();
  for (const [file, now] of after) {
    const earlier = before.get(file);
    const worse = earlier?.malformed.length ? [] : [...now.malformed];
    if (earlier) worse.push(...newProblems(earlier, now, before, after));
    for (const problem of worse) found.add(problem);
  }
  return [...found];
}

function newProblems(earlier: FileHealth, now: FileHealth, before: TreeHealth, after: TreeHealth) {
  if (errorsOf(earlier).length > 0) return [];
  const wasWhole = earlier.reach.every((file) => errorsOf(before.get(file)).length === 0);
  const errors = wasWhole ? now.reach.flatMap((file) => errorsOf(after.get(file))) : errorsOf(now);
  // A new file's calls count once a file that could run leads to it.
  const added = wasWhole ? now.reach.filter((file) => !before.has(file)) : [];
  const known = new Set(earlier.missingCalls.map(({ cause }) => cause));
  return [
    ...errors,
    ...now.missingCalls.filter(({ cause }) => !known.has(cause)),
    ...added.flatMap((file) => after.get(file)?.missingCalls ?? []),
  ];
}
