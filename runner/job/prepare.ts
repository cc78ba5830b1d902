import { createHash } from 'node:crypto';
import { locate, unsupported } from '../errors.js';
import { fileVariables } from '../kettle/file-variables.js';
import { COMMON_ENTRY_TAGS, runningEntries } from '../kettle/job.js';
import type { EntryModel, JobModel } from '../kettle/job.js';
import { readLogTables } from '../kettle/log-tables.js';
import { activateParameters } from '../kettle/parameters.js';
import { group, unknownTags } from '../kettle/settings.js';
import { Variables, type VariableValues } from '../kettle/variables.js';
import type { JobLaunch, VariableDifferences } from './assignment.js';
import type { EntryDeclaration } from './declaration.js';
import type { JobHost } from './entry.js';
import { markDoomedNodes, type GraphNode, type JobGraph } from './graph.js';

export interface PreparedEntry {
  model: EntryModel;
  declaration: EntryDeclaration;
  settings: unknown;
  /** Tags that are set and that the declaration does not know, with their lines. */
  unknownTags: Map<string, number>;
}

export interface JobRequest {
  /** What it inherits from its caller or from the environment. */
  variables: VariableValues;
  /** Those that it does not declare are dropped. */
  parameters: VariableValues;
  arguments: string[];
}

type Preparer = Pick<JobHost, 'findEntry' | 'options'>;

/** Refuses what cannot run in this one file. It connects to nothing and changes nothing. */
export async function prepareJob(
  job: JobModel,
  request: JobRequest,
  host: Preparer,
): Promise<JobLaunch> {
  const own = ownVariables(job, request.parameters);
  const variables = new Variables({ ...request.variables, ...own });
  const entries = [];
  for (const entry of runningEntries(job)) {
    entries.push(await prepareEntry(entry, job, variables, host));
  }
  const given = Object.entries(request.parameters).filter(
    ([name, value]) => value !== '' && job.parameters.some((one) => one.name === name),
  );
  return {
    graph: buildGraph(
      job,
      entries,
      readLogTables(job.element, variables, host.options) !== undefined,
    ),
    variables: own,
    parameters: Object.fromEntries(given),
    arguments: request.arguments,
  };
}

/** The variables that a job has over those that it inherits. */
export function ownVariables(job: JobModel, parameters: VariableValues): VariableValues {
  return { ...fileVariables('Job', job), ...activateParameters(job.parameters, parameters) };
}

export function applyDifferences(
  base: VariableValues,
  differences: VariableDifferences,
): VariableValues {
  const all = Object.entries({ ...base, ...differences });
  return Object.fromEntries(all.filter((pair): pair is [string, string] => pair[1] !== null));
}

export async function prepareEntry(
  model: EntryModel,
  job: JobModel,
  variables: Variables,
  { findEntry, options }: Preparer,
): Promise<PreparedEntry> {
  const { name, type, element } = model;
  try {
    const declaration = await findEntry(type, name);
    if (!declaration) throw unsupported(`the job entry type ${type} is not supported`);
    const shape = group(declaration.settings);
    const settings = shape.read(element, variables);
    await declaration.validate?.({ settings, name, job, variables, options });
    const known = [...COMMON_ENTRY_TAGS, ...shape.tags.map((note) => note.path)];
    const unknown = declaration.isStandIn ? new Map<string, number>() : unknownTags(element, known);
    return { model, declaration, settings, unknownTags: unknown };
  } catch (error) {
    throw locate(error, { file: job.file, line: element.line, entry: name });
  }
}

function buildGraph(
  { file, name, copies }: JobModel,
  entries: PreparedEntry[],
  hasLogTables: boolean,
): JobGraph {
  const nodes = copies.map((copy): GraphNode => {
    const { declaration, settings } = entries.find(({ model }) => model === copy.entry)!;
    return {
      name: copy.entry.name,
      type: declaration.ids[0],
      ...declaration.flow?.(settings),
      ...(copy.parallel && { parallel: true }),
      hops: copy.hops.map(({ to, when }) => ({ to: copies.indexOf(to), when })),
    };
  });
  // START then has work to do.
  if (hasLogTables) nodes[0].marker = undefined;
  markDoomedNodes(nodes);
  const digest = createHash('sha256').update(JSON.stringify([file, name, nodes]));
  return { key: digest.digest('hex').slice(0, 16), file, name, nodes };
}
