import type { Batch } from '../../../rows/batch.js';
import type { Step } from '../../../transformation/step.js';

/** How the MappingInput and MappingOutput steps of a child reach its parent, by their names. */
export interface MappingPorts {
  inputs: Map<string, AsyncIterable<Batch>>;
  outputs: Map<string, (batch: Batch) => Promise<void>>;
}

const KEY = 'the ports of a mapping';

export function sharePorts(ports: MappingPorts): ReadonlyMap<string, unknown> {
  return new Map([[KEY, ports]]);
}

/** Undefined if the transformation does not run inside another. */
export function portsOf(step: Step): MappingPorts | undefined {
  return step.run.shared<MappingPorts | undefined>(KEY, () => undefined);
}
