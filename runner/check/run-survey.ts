import fs from 'node:fs/promises';
import type { Failure } from '../errors.js';
import { resolveFile } from '../files/resolve.js';
import { preflight, type CallSite, type PreflightHost } from '../job/preflight.js';
import { activateParameters } from '../kettle/parameters.js';
import { parseProperties } from '../kettle/properties.js';
import type { VariableValues } from '../kettle/variables.js';
import { XmlElement } from '../kettle/xml.js';
import type { RunOptions } from '../options.js';
import { CallGraph } from './calls.js';
import { surveyFile, type Part, type Survey } from './survey.js';
import { VariableTraps } from './traps/variables.js';

/** A `${…}` in these is the script's own text. */
const SCRIPTS = ['ScriptValueMod', 'EVAL', 'UserDefinedJavaClass', 'Janino', 'JavaFilter'];

/** Every file that one run would read, with its parameters. */
export interface RunSurvey {
  /** The first is of the file that is run. */
  surveys: Survey[];
  calls: CallSite[];
  refusal?: Failure;
  variableTraps: VariableTraps;
  /** Files that Set variables entries name, and that could not be read. */
  unreadProperties: string[];
}

export async function surveyRun(
  file: string,
  parameters: VariableValues,
  host: PreflightHost,
): Promise<RunSurvey> {
  const { models, calls, refusal } = await preflight(file, parameters, host);
  const inherited = activateParameters(models.get(file)?.parameters ?? [], parameters);
  const surveyor = { ...host, environment: { ...host.environment, ...inherited } };
  const surveys = [];
  for (const one of new Set([file, ...calls.flatMap(({ target }) => target ?? [])])) {
    const survey = await surveyFile(one, surveyor);
    // Callers pass their parameters down, unless they are told not to.
    const passed = Object.entries(inherited).filter(([, value]) => value !== '');
    const variables = survey.variables.with(Object.fromEntries(passed));
    const parts = survey.flow ? survey.parts : await blankReplacedEntries(survey.parts, host);
    surveys.push({ ...survey, variables, parts });
  }
  const graph = await CallGraph.of([file], { ...host, loaded: models }, parameters);
  const { names, unreadProperties } = await readPropertyFiles(surveys, host.options);
  const variableTraps = new VariableTraps(surveys, graph, names);
  return { surveys, calls, refusal, variableTraps, unreadProperties };
}

/** The settings of an entry that a command replaces are never read. */
function blankReplacedEntries(entries: Part[], { findEntry }: PreflightHost): Promise<Part[]> {
  const blanked = entries.map(async (entry) => {
    const { name, type, element } = entry;
    if (!(await findEntry(type, name))?.isStandIn) return entry;
    return { name, type: '', element: new XmlElement(element.tag, element.line, [], '') };
  });
  return Promise.all(blanked);
}

export function isScript({ type }: Part): boolean {
  return SCRIPTS.includes(type);
}

export function hasVariables(text: string): boolean {
  return /\$\{|%%/.test(text);
}

/** Where on this machine a name leads, if it does, and if that is known before the run. */
export function localPathOf(name: string, { variables }: Survey, options: RunOptions) {
  try {
    const expanded = variables.expand(name);
    return hasVariables(expanded) ? undefined : resolveFile(expanded, options).localPath;
  } catch {
    return undefined;
  }
}

async function readPropertyFiles(surveys: Survey[], options: RunOptions) {
  const names = [];
  const unreadProperties = [];
  for (const survey of surveys) {
    for (const { type, element } of survey.parts) {
      const name = type === 'SET_VARIABLES' ? element.text('filename') : '';
      if (name === '') continue;
      const file = localPathOf(name, survey, options);
      const text = file && (await fs.readFile(file, 'utf8').catch(() => undefined));
      if (text === undefined) unreadProperties.push(file ?? name);
      else names.push(...parseProperties(text).map(([key]) => key));
    }
  }
  return { names, unreadProperties };
}
