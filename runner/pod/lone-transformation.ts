import path from 'node:path';
import { toFailure } from '../errors.js';
import type { EntryAssignment, EntryReport, JobLaunch } from '../job/assignment.js';
import type { JobHost } from '../job/entry.js';
import type { GraphNode } from '../job/graph.js';
import { emptyResult, withErrors } from '../job/result.js';
import { activateParameters } from '../kettle/parameters.js';
import type { TransformationModel } from '../kettle/transformation.js';

// To the operator, a transformation that is run alone is a job of one entry of this type.
export const LONE_TRANSFORMATION = 'samovar.transformation';

export function launchOfTransformation(
  { file, name, parameters: declared }: TransformationModel,
  given: Pick<JobLaunch, 'parameters' | 'arguments'>,
): JobLaunch {
  const nodes: GraphNode[] = [
    { name: 'START', type: 'SPECIAL', marker: 'start', hops: [{ to: 1, when: 'always' }] },
    { name: path.basename(file), type: LONE_TRANSFORMATION, hops: [] },
  ];
  const parameters = activateParameters(declared, given.parameters);
  const graph = { key: 'transformation', file, name, nodes };
  return { graph, variables: parameters, parameters, arguments: given.arguments };
}

export async function runLoneTransformation(
  { file, entry, parameters, arguments: args }: EntryAssignment,
  host: JobHost,
): Promise<EntryReport> {
  const { environment: variables, options } = host;
  const { runTransformation } = await import('../transformation/run.js');
  try {
    const request = { file, variables, parameters, arguments: args, options };
    const { failure, metrics, variableChanges } = await runTransformation(request, host);
    return {
      result: failure ? withErrors(emptyResult()) : { ...emptyResult(), success: true },
      variableChanges,
      failure: failure && { ...failure, entry },
      transformation: { name: entry, metrics },
    };
  } catch (error) {
    const failure = toFailure(error, { file, entry });
    return { result: withErrors(emptyResult()), variableChanges: [], failure };
  }
}
