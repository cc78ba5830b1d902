import { resolveTarget } from '../databases/target.js';
import { messageOf } from '../errors.js';
import type { CallSite } from '../job/preflight.js';
import { findConnection } from '../kettle/connections.js';
import { sameName } from '../kettle/transformation.js';
import type { RunOptions } from '../options.js';
import type { CheckedFile } from './check.js';
import { toFinding, type Finding, type Remark } from './findings.js';
import { hasVariables, isScript, localPathOf, type RunSurvey } from './run-survey.js';
import { remarkOn, type Part, type Survey } from './survey.js';
import { flowTraps } from './traps/flow.js';
import { outputsOf } from './traps/outputs.js';
import { surroundingsTraps } from './traps/surroundings.js';

/** What a run's pods would have around them. */
export interface PodSurroundings {
  options: RunOptions;
  /** A folder on this machine that stands for the run root. */
  root: string;
  keepsRoot: boolean;
  mounts: { path: string; lasts: boolean }[];
  /** What the check cannot read, and may define variables or connections. */
  unseen: { variables: string[]; connections: string[] };
}

/** The findings for one run on a cluster, where whatever does not resolve is an error. */
export function checkPodRun(run: RunSurvey, pod: PodSurroundings): CheckedFile[] {
  const unfollowed = run.calls.filter((call) => !call.target && isBeyondSight(call, pod));
  const unseenVariables = [
    ...pod.unseen.variables,
    ...run.unreadProperties.filter((file) => !isUnder(pod.root, file)),
    ...(unfollowed.length > 0 ? ['a call that was not followed'] : []),
  ];
  return run.surveys.map((survey) => {
    const connections = survey.parts.flatMap((part) => connectionFindings(part, survey, pod));
    const warnings = [
      ...surroundingsTraps(survey, pod.options).filter(({ code }) => code !== 'missing-connection'),
      ...(survey.flow ? flowTraps(survey.flow, pod.options) : []),
      ...survey.parts.flatMap((part) => vanishingOutputs(part, survey, pod)),
    ];
    const findings = [
      ...[...survey.remarks, ...warnings].map(toFinding),
      ...connections,
      ...callFindings(run.calls, survey, pod),
      ...variableFindings(run, withoutReplacedConnections(survey, pod.options), unseenVariables),
    ].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
    const runnable = findings.every(({ severity }) => severity !== 'error');
    return { path: survey.file, runnable, findings };
  });
}

/** An error, unless something that the check cannot read may set it right. */
export function errorUnless(unseen: string[], remark: Remark): Finding {
  if (unseen.length === 0) return { ...toFinding(remark), severity: 'error' };
  return toFinding({ ...remark, message: `${remark.message}, unless ${unseen.join(' or ')} does` });
}

function isUnder(folder: string, file: string): boolean {
  return `${file}/`.startsWith(`${folder.replace(/\/$/, '')}/`);
}

function isBeyondSight({ problem }: CallSite, { mounts }: PodSurroundings): boolean {
  const cause = problem?.cause ?? '';
  return hasVariables(cause) || mounts.some(({ path }) => cause.includes(` ${path}/`));
}

function callFindings(calls: CallSite[], survey: Survey, pod: PodSurroundings): Finding[] {
  return calls
    .filter(({ file }) => file === survey.file)
    .flatMap((call) => {
      const { line, entry, step = entry ?? null, target, problem } = call;
      if (
        target &&
        [pod.root, ...pod.mounts.map(({ path }) => path)].some((one) => isUnder(one, target))
      ) {
        return [];
      }
      const message = problem?.cause ?? `${target} is on this machine, but not in the source tree`;
      if (!isBeyondSight(call, pod)) {
        return errorUnless([], { code: 'missing-file', step, line, message });
      }
      const named = message.replace(/ does not exist$/, '');
      return toFinding({
        code: 'unfollowed-call',
        step,
        line,
        message: `only the run can find ${named}`,
      });
    });
}

function overrideOf(name: string, { connections = {} }: RunOptions): string | undefined {
  return Object.entries(connections).find(([override]) => sameName(override, name))?.[1];
}

/** The variables in a connection that is replaced are never read. */
export function withoutReplacedConnections(survey: Survey, options: RunOptions): Survey {
  const isKept = (name: string) => overrideOf(name, options) === undefined;
  const kept = [...survey.connections].map(
    ([part, names]) => [part, names.filter(isKept)] as const,
  );
  return { ...survey, connections: new Map(kept) };
}

function variableFindings({ variableTraps }: RunSurvey, survey: Survey, unseen: string[]) {
  const read = { ...survey, parts: survey.parts.filter((part) => !isScript(part)) };
  return variableTraps
    .in(read)
    .map((remark) =>
      remark.code === 'undefined-variable' ? errorUnless(unseen, remark) : toFinding(remark),
    );
}

function connectionFindings(part: Part, survey: Survey, pod: PodSurroundings): Finding[] {
  const { options } = pod;
  const { root, variables } = survey;
  return (survey.connections.get(part) ?? []).flatMap((name) => {
    const override = overrideOf(name, options);
    // An empty override is one whose Secret was not given.
    if (name === '' || override === '') return [];
    if (!override && !findConnection(name, root!, variables)) {
      const message = `nothing defines the connection "${name}"`;
      return errorUnless(pod.unseen.connections, remarkOn(part, 'missing-connection', message));
    }
    try {
      resolveTarget(name, { root: root!, variables, options });
      return [];
    } catch (error) {
      const message = messageOf(error);
      if (/the variable \S+ is not set$/.test(message)) return [];
      const unseen = message.includes('JNDI') ? pod.unseen.connections : [];
      return unseen.length > 0
        ? []
        : errorUnless([], remarkOn(part, 'missing-connection', message));
    }
  });
}

function vanishingOutputs(part: Part, survey: Survey, pod: PodSurroundings): Remark[] {
  return outputsOf(part).flatMap((name) => {
    // Past its start, a part that is known only in the run, such as a day, leaves the folder known.
    const pattern = survey.variables.expand(name).replace(/(?<!^)\$\{[^}]*\}/g, '*');
    const file = localPathOf(pattern, survey, pod.options);
    if (file === undefined) return [];
    const isInRoot = isUnder(pod.root, file);
    // Nobody expects a temporary file to last.
    if (!isInRoot && isUnder('/tmp', file)) return [];
    const mount = pod.mounts.find(({ path }) => isUnder(path, file));
    if (isInRoot ? pod.keepsRoot : mount?.lasts) return [];
    const fate =
      isInRoot || mount ? 'will vanish with the run' : 'is on no volume, and cannot be written';
    return remarkOn(part, 'vanishing-output', `${file} ${fate}`);
  });
}
