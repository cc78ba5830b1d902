import { failed } from '../../../errors.js';
import type { Call } from '../../../kettle/reference.js';
import {
  runningSteps,
  sameName,
  type TransformationModel,
} from '../../../kettle/transformation.js';
import { Batch } from '../../../rows/batch.js';
import type { Layout } from '../../../rows/layout.js';
import type { PlanningContext } from '../../../transformation/declaration.js';
import type { Input, Step } from '../../../transformation/step.js';
import { childValues, listedValues, loadChild, runPart } from '../child.js';
import { sharePorts, type MappingPorts } from './ports.js';
import type { Connection, MappingSettings, Rename } from './settings.js';

type MappingStep = Step<MappingSettings>;

const PLAIN: Connection = {
  source: '',
  target: '',
  renamesBack: false,
  renames: [],
  unused: undefined,
};

export function mappingCalls({
  settings,
  variables,
}: Pick<PlanningContext<MappingSettings>, 'settings' | 'variables'>): Call[] {
  const listed = listedValues(settings.parameters, variables);
  const { parameters } = childValues(variables, listed, settings.inherits);
  return [{ reference: settings.reference, parameters, variables: listed }];
}

export async function connectMapping(step: MappingStep) {
  const model = await loadChild(step);
  const ports = { inputs: connectInputs(step, model), outputs: connectOutputs(step, model) };
  return { model, ports };
}

export async function runMapping(
  step: MappingStep,
  { model, ports }: { model: TransformationModel; ports: MappingPorts },
): Promise<void> {
  const { parameters, inherits } = step.settings;
  const values = childValues(step.variables, listedValues(parameters, step.variables), inherits);
  const { stop, files } = await runPart(step, model, {
    ...values,
    shared: sharePorts(ports),
  });
  if (stop?.kind === 'safe') step.run.stop('safe');
  for (const { url, ...details } of files) step.addResultFile(url, details);
}

function stepsOfType(model: TransformationModel, type: string): string[] {
  return runningSteps(model)
    .filter((step) => sameName(step.type, type))
    .map((step) => step.name);
}

function findPort(model: TransformationModel, type: string, name: string): string {
  const names = stepsOfType(model, type);
  const found =
    names.find((one) => sameName(one, name)) ?? (names.length === 1 ? names[0] : undefined);
  if (found !== undefined) return found;
  const wanted = name === '' ? `exactly one ${type} step` : `a ${type} step named "${name}"`;
  throw failed(`${model.file} must have ${wanted}`);
}

function connectInputs(step: MappingStep, model: TransformationModel): MappingPorts['inputs'] {
  const listed = [...step.settings.inputs];
  // Hops that no input names feed the child's only MappingInput.
  if (step.input.connected && !listed.some(({ source }) => source === '')) listed.push(PLAIN);
  const feeds = new Map<string, { input: Input; renames: Rename[] }[]>();
  for (const { source, target, renames } of listed) {
    const input = source === '' ? step.input : step.inputFrom(source);
    if (!input.connected) continue;
    const port = findPort(model, 'MappingInput', target);
    const earlier = feeds.get(port) ?? [];
    const own = renames.length > 0 ? renames : (earlier.at(0)?.renames ?? []);
    feeds.set(port, [...earlier, { input, renames: own }]);
  }
  return new Map([...feeds].map(([port, parts]) => [port, readRenamed(parts)]));
}

async function* readRenamed(parts: { input: Input; renames: Rename[] }[]): AsyncGenerator<Batch> {
  for (const { input, renames } of parts) {
    let layout: Layout | undefined;
    for await (const batch of input) {
      layout ??= renamed(batch.layout, renames, (own, name) => own.require(name));
      yield new Batch(layout, batch.columns, batch.length);
    }
  }
}

function connectOutputs(step: MappingStep, model: TransformationModel): MappingPorts['outputs'] {
  const { inputs, outputs } = step.settings;
  const { targets } = step.output;
  const back = inputs
    .flatMap(({ renames, renamesBack }) => (renamesBack ? renames : []))
    .map(({ from, to }) => ({ from: to, to: from }));
  const named = targets.filter((one) => outputs.some(({ target }) => sameName(target, one)));
  const ports: MappingPorts['outputs'] = new Map();
  if (targets.length === 0 && stepsOfType(model, 'MappingOutput').length !== 1) return ports;
  const listed = outputs.length > 0 ? outputs : [PLAIN];
  const portOf = ({ source }: Connection) => findPort(model, 'MappingOutput', source);
  // The child's steps run at once, and calls on the parent's output must not overlap.
  let sending = Promise.resolve();
  for (const port of new Set(listed.map(portOf))) {
    const own = listed.filter((one) => portOf(one) === port);
    const hops = own.flatMap(({ target }) =>
      target === '' ? targets.filter((one) => !named.includes(one)) : target,
    );
    const isOnly = own.length === listed.length;
    const send = isOnly ? (batch: Batch) => step.output.send(batch) : sender(step, hops);
    let layout: Layout | undefined;
    ports.set(port, (batch) => {
      layout ??= renamed(batch.layout, [...back, ...own[0].renames], (from, name) =>
        from.indexOf(name),
      );
      const outgoing = new Batch(layout, batch.columns, batch.length);
      return (sending = sending.then(() => send(outgoing)));
    });
  }
  return ports;
}

/** Deals or copies rows to some of the step's hops. */
function sender(step: MappingStep, hops: string[]): (batch: Batch) => Promise<void> {
  const enabled = hops.filter((hop) => step.output.targets.some((one) => sameName(one, hop)));
  const { distributes } = step.run.transformation.steps.find(({ name }) => name === step.name)!;
  const destinations = distributes && enabled.length > 0 ? enabled.map((hop) => [hop]) : [enabled];
  let turn = 0;
  return (batch) => {
    const choices = new Int32Array(batch.length).map(() => turn++ % destinations.length);
    return step.output.route(batch, destinations, choices);
  };
}

function renamed(
  layout: Layout,
  renames: Rename[],
  find: (layout: Layout, name: string) => number,
): Layout {
  return renames.reduce((before, { from, to }) => {
    const index = find(before, from);
    return index < 0 ? before : before.replace(index, { ...before.fields[index], name: to });
  }, layout);
}
