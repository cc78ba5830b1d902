import path from 'node:path';
import { findEntry } from '../entries/registry.js';
import { kindOfFile, type PreflightHost } from '../job/preflight.js';
import { loadEnvironment } from '../kettle/environment.js';
import type { VariableValues } from '../kettle/variables.js';
import type { RunOptions } from '../options.js';
import { findStep } from '../steps/registry.js';
import { CallGraph } from './calls.js';
import { toFinding, type Finding } from './findings.js';
import { findProjectFiles } from './project-files.js';
import { surveyFile } from './survey.js';
import { flowTraps } from './traps/flow.js';
import { surroundingsTraps } from './traps/surroundings.js';
import { VariableTraps } from './traps/variables.js';

export interface CheckedFile {
  path: string;
  /** It parses, and all that it uses is built. What is missing around it does not count. */
  runnable: boolean;
  findings: Finding[];
}

export interface Blocker {
  message: string;
  /** How many files it blocks. */
  files: number;
}

export interface CheckReport {
  files: CheckedFile[];
  /** The most frequent first. */
  blockers: Blocker[];
  /** Each job that no other calls, with the blockers of all the files that it reaches. */
  jobs: { path: string; blockers: Blocker[] }[];
}

export interface CheckSettings {
  options?: RunOptions;
  /** Variables beyond those of this machine's environment. */
  variables?: VariableValues;
}

export function checkingHost({ options = {}, variables }: CheckSettings): PreflightHost {
  return { findStep, findEntry, options, environment: { ...loadEnvironment(), ...variables } };
}

/** Reads files and whole folders. It connects to nothing and runs nothing. */
export async function checkPaths(
  places: readonly string[],
  { options = {}, variables }: CheckSettings = {},
): Promise<CheckReport> {
  const { kettleFiles, propertyNames } = await findProjectFiles(places);
  const host: PreflightHost = { ...checkingHost({ options, variables }), loaded: new Map() };
  const absolute = kettleFiles.map((file) => path.resolve(file));
  const surveys = [];
  for (const file of absolute) surveys.push(await surveyFile(file, host));
  const calls = await CallGraph.of(absolute, host);
  const variableTraps = new VariableTraps(surveys, calls, propertyNames);

  const files = surveys.map((survey, index): CheckedFile => {
    const remarks = [
      ...survey.remarks,
      ...calls.missingFrom(survey.file),
      ...variableTraps.in(survey),
      ...surroundingsTraps(survey, options),
      ...(survey.flow ? flowTraps(survey.flow, options) : []),
    ];
    const findings = remarks.map(toFinding).sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
    return { path: kettleFiles[index], runnable: !findings.some(isError), findings };
  });
  const jobs = absolute.flatMap((file, index) => {
    if (kindOfFile(file) !== 'job' || calls.isCalled(file)) return [];
    const reached = calls.reach(file);
    const own = files.filter((_, other) => reached.has(absolute[other]));
    return { path: kettleFiles[index], blockers: blockersOf(own) };
  });
  return { files, blockers: blockersOf(files), jobs };
}

function isError(finding: Finding): boolean {
  return finding.severity === 'error';
}

function blockersOf(files: CheckedFile[]): Blocker[] {
  const counts = new Map<string, number>();
  for (const { findings } of files) {
    const messages = new Set(findings.filter(isError).map(({ message }) => message));
    for (const message of messages) counts.set(message, (counts.get(message) ?? 0) + 1);
  }
  const blockers = [...counts].map(([message, count]) => ({ message, files: count }));
  return blockers.sort((a, b) => b.files - a.files);
}
