import { cannotLoad } from '../errors.js';
import { sameName, type Partitioning, type StepModel } from '../kettle/transformation.js';
import { parseInteger } from '../kettle/xml.js';
import { LIMITS } from '../limits.js';
import type { PreparedTransformation } from './prepare.js';

export interface StepCopy {
  /** Its index in the plan's copies. */
  id: number;
  step: string;
  number: number;
  count: number;
  partitionId?: string;
}

export interface Wire {
  /** Ids of step copies. */
  writer: number;
  reader: number;
  /** Set where the writer must deal rows to the reader's partitions. */
  partitioning?: Partitioning;
}

/** The copies of every step that runs, upstream steps first. */
export function copiesOf(prepared: PreparedTransformation): StepCopy[] {
  return upstreamFirst(prepared)
    .flatMap((step) => {
      const partitions = partitionsOf(step, prepared);
      const count = partitions?.length ?? copyCount(step.copies, step, prepared);
      return Array.from({ length: count }, (_, number) => ({
        step: step.name,
        number,
        count,
        partitionId: partitions?.[number],
      }));
    })
    .map((copy, id) => ({ id, ...copy }));
}

/** One wire for each pair of copies that a hop joins, in the order of the hops in the file. */
export function wiresOf({ model }: PreparedTransformation, copies: StepCopy[]): Wire[] {
  const partitioningOf = new Map(model.steps.map((step) => [step.name, step.partitioning]));
  const enabledHops = model.hops.filter((hop) => hop.enabled);
  return enabledHops.flatMap(({ from, to }) => {
    const writers = copies.filter((copy) => copy.step === from);
    const readers = copies.filter((copy) => copy.step === to);
    const wanted = partitioningOf.get(to);
    const repartitions = JSON.stringify(partitioningOf.get(from)) !== JSON.stringify(wanted);
    if (writers.length === readers.length && !repartitions) {
      return writers.map((writer, i) => ({ writer: writer.id, reader: readers[i].id }));
    }
    return writers.flatMap((writer) =>
      readers.map((reader) => ({ writer: writer.id, reader: reader.id, partitioning: wanted })),
    );
  });
}

function upstreamFirst({ model, steps }: PreparedTransformation): StepModel[] {
  const byName = new Map(steps.map((step) => [step.model.name, step.model]));
  const ordered = new Set<StepModel>();
  const entered = new Set<StepModel>();
  const visit = (step: StepModel): void => {
    if (ordered.has(step)) return;
    if (entered.has(step)) throw cannotLoad('its hops form a loop', placeOf(step, model.file));
    entered.add(step);
    for (const hop of model.hops) {
      if (hop.enabled && hop.to === step.name) visit(byName.get(hop.from)!);
    }
    ordered.add(step);
  };
  byName.forEach(visit);
  return [...ordered];
}

function partitionsOf(step: StepModel, prepared: PreparedTransformation): string[] | undefined {
  if (!step.partitioning) return undefined;
  const name = step.partitioning.schema;
  const schema = prepared.model.partitionSchemas.find((one) => sameName(one.name, name));
  if (!schema) {
    const cause = `the partition schema "${name}" is not in the file`;
    throw cannotLoad(cause, placeOf(step, prepared.model.file));
  }
  const count = copyCount(schema.dynamicCount ?? String(schema.ids.length), step, prepared);
  if (schema.dynamicCount === undefined) return schema.ids;
  return Array.from({ length: count }, (_, number) => `PDyn${number}`);
}

function copyCount(text: string, step: StepModel, prepared: PreparedTransformation): number {
  const expanded = prepared.variables.expand(text);
  const count = parseInteger(expanded, 0);
  if (count >= 1 && count <= LIMITS.copiesOfStep) return count;
  const cause = `its number of copies is "${expanded}", and must be 1 to ${LIMITS.copiesOfStep}`;
  throw cannotLoad(cause, placeOf(step, prepared.model.file));
}

function placeOf(step: StepModel, file: string) {
  return { file, line: step.element.line, step: step.name };
}
