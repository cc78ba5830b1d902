import path from 'node:path';
import { loadEnvironment } from '../kettle/environment.js';
import type { VariableValues } from '../kettle/variables.js';
import type { RunOptions } from '../options.js';
import type { TransformationRequest } from '../transformation/outcome.js';

export interface Given {
  parameters?: VariableValues;
  arguments?: string[];
  options?: RunOptions;
}

/** The request to run a file in this machine's environment. */
export function localRequest(file: string, given: Given): TransformationRequest {
  return {
    file: path.resolve(file),
    variables: loadEnvironment(),
    parameters: given.parameters ?? {},
    arguments: given.arguments ?? [],
    options: given.options ?? {},
  };
}
