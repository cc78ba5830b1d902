import { SamovarError } from '../errors.js';
import { group } from '../kettle/settings.js';
import {
  runningSteps,
  sameName,
  type StepModel,
  type TransformationModel,
} from '../kettle/transformation.js';
import type { Batch } from '../rows/batch.js';
import dummy from '../steps/flow/dummy.js';
import { findStep } from '../steps/registry.js';
import { defineStep, type StepDeclaration } from '../transformation/declaration.js';
import type { TransformationOutcome, TransformationRequest } from '../transformation/outcome.js';
import { transformationVariables } from '../transformation/prepare.js';
import { runInline, type Host } from '../transformation/run.js';
import type { ChildRequest } from '../transformation/step.js';
import { configureValues } from '../values/defaults.js';

/** A part of a transformation that can run with no effect on anything outside. */
export interface Excerpt {
  model: TransformationModel;
  /** These run, with all that is upstream of them. */
  wanted: readonly string[];
  /** Steps that are replaced by these rows. */
  sources?: ReadonlyMap<string, Batch>;
  /** What becomes of an upstream step that would write. Skipped, it passes its rows on. */
  writers: 'refuse' | 'skip';
}

const SOURCE_TYPE = 'samovar:given-rows';
const SKIPPED_TYPE = 'samovar:skipped-writer';

export function requireRunningStep(model: TransformationModel, name: string): StepModel {
  const steps = runningSteps(model);
  const step = steps.find((one) => sameName(one.name, name));
  if (step) return step;
  const cause = `no such step runs; the steps are ${steps.map((one) => one.name).join(', ')}`;
  throw new SamovarError('Usage', cause, { file: model.file, step: name });
}

export async function runExcerpt(
  excerpt: Excerpt,
  request: TransformationRequest & Pick<ChildRequest, 'onRows'>,
  host: Pick<Host, 'log' | 'signal'>,
): Promise<TransformationOutcome> {
  configureValues((name) => request.variables[name]);
  const source: StepDeclaration = defineStep({
    ids: [SOURCE_TYPE],
    summary: 'Writes the rows that were given for it.',
    settings: {},
    fields: ({ name }) => excerpt.sources!.get(name)!.layout,
    run: (step) => step.output.send(excerpt.sources!.get(step.name)!),
  });
  const model = await cut(excerpt, request);
  const standIns = new Map<string, StepDeclaration>([
    [SOURCE_TYPE, source],
    // An error hop must not be taken for an ordinary one, which would get a share of the rows.
    [SKIPPED_TYPE, { ...dummy, errorHop: true }],
  ]);
  const find = async (id: string) => standIns.get(id) ?? (await findStep(id));
  return runInline({ ...request, model }, { ...host, findStep: find });
}

async function cut(excerpt: Excerpt, request: TransformationRequest): Promise<TransformationModel> {
  const { model, sources } = excerpt;
  const enabled = model.hops.filter((hop) => hop.enabled);
  const kept = new Map<string, StepModel>();
  const needed = new Set(excerpt.wanted);
  for (const name of needed) {
    const step = requireRunningStep(model, name);
    if (sources?.has(step.name)) {
      kept.set(step.name, { ...step, type: SOURCE_TYPE, copies: '1', partitioning: undefined });
      continue;
    }
    const { standIn, awaited } = await examine(step, excerpt, request);
    kept.set(step.name, standIn);
    const feeding = enabled.filter((hop) => hop.to === step.name).map((hop) => hop.from);
    for (const other of [...feeding, ...awaited]) needed.add(other);
  }

  // Next steps stay as dead ends, so that rows are dealt and routed as in the whole.
  const hops = enabled.filter((hop) => kept.has(hop.from));
  const deadEnds = model.steps
    .filter(({ name }) => !kept.has(name) && hops.some((hop) => hop.to === name))
    .map((step) => ({ ...step, type: 'Dummy' }));
  const steps = [...kept.values(), ...deadEnds].map((step) => ({ ...step, drawn: true }));
  return { ...model, steps, hops };
}

async function examine(
  step: StepModel,
  { model, writers }: Excerpt,
  request: TransformationRequest,
) {
  const declaration = await findStep(step.type);
  if (!declaration?.writes) {
    const variables = transformationVariables(model, request);
    const settings =
      declaration?.waitsFor && group(declaration.settings).read(step.element, variables);
    return { standIn: step, awaited: declaration?.waitsFor?.(settings) ?? [] };
  }
  if (writers === 'skip') return { standIn: { ...step, type: SKIPPED_TYPE }, awaited: [] };
  const cause = `${step.type} would write; --skip-writers passes its rows on instead`;
  throw new SamovarError('Usage', cause, { file: model.file, step: step.name });
}
