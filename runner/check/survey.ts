import { toFailure, type ErrorCode } from '../errors.js';
import { kindOfFile, type PreflightHost } from '../job/preflight.js';
import { ownVariables, prepareEntry } from '../job/prepare.js';
import { loadJob, runningEntries } from '../kettle/job.js';
import type { Parameter } from '../kettle/parameters.js';
import { loadTransformation, runningSteps } from '../kettle/transformation.js';
import type { TransformationModel } from '../kettle/transformation.js';
import { Variables } from '../kettle/variables.js';
import type { XmlElement } from '../kettle/xml.js';
import { LayoutInference } from '../transformation/layouts.js';
import { prepareStep, transformationVariables } from '../transformation/prepare.js';
import type { PreparedStep } from '../transformation/prepare.js';
import { refuseUnbuiltTransformationFeatures } from '../transformation/refusals.js';
import type { FindingCode, Remark } from './findings.js';

/** A step or a job entry that would run. */
export interface Part {
  name: string;
  type: string;
  element: XmlElement;
}

/** One file, read as far as it can be. */
export interface Survey {
  file: string;
  root?: XmlElement;
  parameters: Parameter[];
  variables: Variables;
  parts: Part[];
  /** The names of the connections that each part uses. */
  connections: Map<Part, readonly string[]>;
  /** What loading found. */
  remarks: Remark[];
  /** For a transformation. `steps` holds those that are supported. */
  flow?: { model: TransformationModel; steps: PreparedStep[]; layouts: LayoutInference };
}

interface PreparedPart {
  declaration: { connections?(settings: unknown): readonly string[] };
  settings: unknown;
  unknownTags: Map<string, number>;
}

const CODES: Record<ErrorCode, FindingCode> = {
  CannotLoad: 'cannot-load',
  Unsupported: 'unsupported',
  Failed: 'bad-setting',
  Usage: 'bad-setting',
};

export function remarkOn(part: Part, code: FindingCode, message: string): Remark {
  return { code, step: part.name, line: part.element.line, message };
}

export async function surveyFile(file: string, host: PreflightHost): Promise<Survey> {
  const survey: Survey = {
    file,
    parameters: [],
    variables: new Variables(),
    parts: [],
    connections: new Map(),
    remarks: [],
  };
  const read = kindOfFile(file) === 'job' ? readJob : readTransformation;
  await attempt(survey, () => read(survey, host));
  return survey;
}

async function readJob(survey: Survey, host: PreflightHost): Promise<void> {
  const job = await loadJob(survey.file);
  host.loaded?.set(survey.file, job);
  const variables = new Variables({ ...host.environment, ...ownVariables(job, {}) });
  Object.assign(survey, { root: job.element, parameters: job.parameters, variables });
  await addParts(survey, runningEntries(job), (entry) => prepareEntry(entry, job, variables, host));
}

async function readTransformation(survey: Survey, host: PreflightHost): Promise<void> {
  const model = await loadTransformation(survey.file);
  host.loaded?.set(survey.file, model);
  const variables = transformationVariables(model, { variables: host.environment, parameters: {} });
  Object.assign(survey, { root: model.element, parameters: model.parameters, variables });
  await attempt(survey, () => refuseUnbuiltTransformationFeatures(model));
  const steps = await addParts(survey, runningSteps(model), (step) =>
    prepareStep(step, model, variables, host.options, host.findStep),
  );
  survey.flow = { model, steps, layouts: new LayoutInference(steps, model.hops, variables) };
}

async function addParts<Model extends Part, Prepared extends PreparedPart>(
  survey: Survey,
  parts: Model[],
  prepare: (part: Model) => Promise<Prepared>,
): Promise<Prepared[]> {
  survey.parts = parts;
  const supported: Prepared[] = [];
  for (const part of parts) {
    await attempt(survey, async () => {
      const prepared = await prepare(part);
      supported.push(prepared);
      survey.connections.set(part, prepared.declaration.connections?.(prepared.settings) ?? []);
      for (const [tag, line] of prepared.unknownTags) {
        const message = `<${tag}> is not a setting of ${part.type}, and has no effect`;
        survey.remarks.push({ ...remarkOn(part, 'unknown-setting', message), line });
      }
    });
  }
  return supported;
}

async function attempt(survey: Survey, work: () => void | Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const { code, entry, step = entry, line, cause } = toFailure(error);
    survey.remarks.push({ code: CODES[code], step: step ?? null, line, message: cause });
  }
}

/** The elements that hold text in a part's settings, without Spoon's notes. */
export function textsOf(element: XmlElement): XmlElement[] {
  if (/^(description|attributes)$/i.test(element.tag)) return [];
  return element.content === '' ? element.children.flatMap(textsOf) : [element];
}
