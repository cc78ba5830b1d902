import type { VariableChange, Variables } from '../kettle/variables.js';
import { currentTime, type RunOptions } from '../options.js';
import type { Logger } from '../telemetry/log.js';

/** What a script can reach of the run. A host that only checks a script has the first two. */
export interface ScriptHost {
  readonly options: RunOptions;
  readonly variables: Variables;
  readonly log?: Logger;
  /** Passes a change of variable on to the jobs above. */
  readonly publish?: (change: VariableChange) => void;
}

export function nowOf(host: ScriptHost): number {
  return currentTime(host.options);
}

export function setVariable(host: ScriptHost, change: VariableChange): void {
  host.variables.set(change.name, change.value);
  host.publish?.(change);
}
