import path from 'node:path';
import { cannotLoad, locate } from '../errors.js';
import { LIMITS } from '../limits.js';
import { readParameters, type Parameter } from './parameters.js';
import { readXmlFile } from './parse-xml.js';
import type { XmlElement } from './xml.js';

const DEFAULT_ROWSET_SIZE = 10_000;

export interface Partitioning {
  /** `ModPartitioner` or `Mirror`. */
  method: string;
  schema: string;
  field: string;
}

export interface PartitionSchema {
  name: string;
  ids: string[];
  /** If set, the number of partitions, which may hold variables. */
  dynamicCount?: string;
}

/** The texts may hold variables. */
export interface ErrorHandling {
  target: string;
  countField: string;
  descriptionField: string;
  fieldsField: string;
  codesField: string;
  maxErrors: string;
  maxPercent: string;
  minRowsForPercent: string;
}

export interface StepModel {
  name: string;
  type: string;
  element: XmlElement;
  /** May hold variables. */
  copies: string;
  distributes: boolean;
  partitioning?: Partitioning;
  clusterSchema: string;
  errorHandling?: ErrorHandling;
  drawn: boolean;
  position: { x: number; y: number };
}

export interface HopModel {
  from: string;
  to: string;
  enabled: boolean;
}

export interface TransformationModel {
  file: string;
  name: string;
  /** Its folder in a Kettle repository. */
  directory: string;
  element: XmlElement;
  parameters: Parameter[];
  rowsetSize: number;
  partitionSchemas: PartitionSchema[];
  steps: StepModel[];
  /** Their ends are spelled as the steps' own names. */
  hops: HopModel[];
}

/** The tags that every step has, apart from its own settings. */
export const COMMON_STEP_TAGS = [
  ...['name', 'type', 'description', 'distribute', 'custom_distribution', 'copies'],
  ...['partitioning', 'target_step_partitioning', 'cluster_schema', 'remotesteps'],
  ...['attributes', 'GUI'],
];

/** Kettle finds steps whatever the letter case. */
export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export async function loadTransformation(file: string): Promise<TransformationModel> {
  return readTransformation(await readXmlFile(file, 'transformation'), file);
}

export function readTransformation(element: XmlElement, file: string): TransformationModel {
  try {
    const steps = readSteps(element);
    const rowsetSize = element.integer('info/size_rowset', 0);
    return {
      file,
      name: element.text('info/name') || path.parse(file).name,
      directory: element.text('info/directory') || '/',
      element,
      parameters: readParameters(element.all('info/parameters/parameter')),
      rowsetSize: rowsetSize > 0 ? rowsetSize : DEFAULT_ROWSET_SIZE,
      partitionSchemas: element.all('info/partitionschemas/partitionschema').map(readSchema),
      steps,
      hops: readHops(element, steps),
    };
  } catch (error) {
    throw locate(error, { file });
  }
}

/** The steps that run: those on an enabled hop, and drawn ones on no hop at all. */
export function runningSteps({ steps, hops }: TransformationModel): StepModel[] {
  return steps.filter((step) => {
    const own = hops.filter((hop) => hop.from === step.name || hop.to === step.name);
    return own.length === 0 ? step.drawn : own.some((hop) => hop.enabled);
  });
}

function readSteps(root: XmlElement): StepModel[] {
  const elements = root.all('step');
  if (elements.length > LIMITS.steps) {
    throw cannotLoad(`it has ${elements.length} steps, and the limit is ${LIMITS.steps}`);
  }
  const handlers = root.all('step_error_handling/error').filter((one) => one.flag('is_enabled'));
  // As in Kettle, a later step replaces an earlier one of the same name.
  const byName = new Map(elements.map((one) => [one.text('name').toLowerCase(), one]));
  return [...byName.values()].map((element) => readStep(element, handlers));
}

function readStep(element: XmlElement, handlers: XmlElement[]): StepModel {
  const name = element.text('name');
  const type = element.text('type').trim();
  if (name === '' || type === '') {
    throw cannotLoad('a step needs a <name> and a <type>', { line: element.line });
  }
  const handler = handlers.find((one) => sameName(one.text('source_step'), name));
  return {
    name,
    type,
    element,
    copies: element.text('copies') || '1',
    distributes: element.flag('distribute', true),
    partitioning: readPartitioning(element),
    clusterSchema: element.text('cluster_schema'),
    errorHandling: handler && readErrorHandling(handler),
    drawn: element.flag('GUI/draw', true),
    position: { x: element.integer('GUI/xloc', 0), y: element.integer('GUI/yloc', 0) },
  };
}

function readPartitioning(step: XmlElement): Partitioning | undefined {
  const method = step.text('partitioning/method');
  if (method === '' || sameName(method, 'none')) return undefined;
  return {
    method,
    schema: step.text('partitioning/schema_name'),
    field: step.text('partitioning/field_name'),
  };
}

function readSchema(element: XmlElement): PartitionSchema {
  return {
    name: element.text('name'),
    ids: element.all('partition').map((partition) => partition.text('id')),
    dynamicCount: element.flag('dynamic') ? element.text('partitions_per_slave') : undefined,
  };
}

function readErrorHandling(element: XmlElement): ErrorHandling | undefined {
  const target = element.text('target_step');
  if (target === '') return undefined;
  return {
    target,
    countField: element.text('nr_valuename'),
    descriptionField: element.text('descriptions_valuename'),
    fieldsField: element.text('fields_valuename'),
    codesField: element.text('codes_valuename'),
    maxErrors: element.text('max_errors'),
    maxPercent: element.text('max_pct_errors'),
    minRowsForPercent: element.text('min_pct_rows'),
  };
}

function readHops(root: XmlElement, steps: StepModel[]): HopModel[] {
  const names = new Map(steps.map((step) => [step.name.toLowerCase(), step.name]));
  const hops = new Map<string, HopModel>();
  for (const element of root.all('order/hop')) {
    const enabled = element.flag('enabled', true);
    const ends = [element.text('from'), element.text('to')];
    const [from, to] = ends.map((end) => names.get(end.toLowerCase()));
    if (from === undefined || to === undefined) {
      if (!enabled || ends.includes('')) continue;
      const missing = from === undefined ? ends[0] : ends[1];
      throw cannotLoad(`a hop names the step "${missing}", which is not in the file`, {
        line: element.line,
      });
    }
    const key = JSON.stringify([from, to]);
    if (!hops.get(key)?.enabled) hops.set(key, { from, to, enabled });
  }
  return [...hops.values()];
}
