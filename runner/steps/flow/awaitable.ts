import { failed } from '../../errors.js';
import { sameName } from '../../kettle/transformation.js';
import type { Step } from '../../transformation/step.js';

/** Fails on an empty list, and on a wait that could never end. */
export function requireAwaitable(step: Step, awaited: readonly { name: string }[]): void {
  if (awaited.length === 0) throw failed('it names no step to wait for');
  const stuck = stepsFrom(step);
  for (const { name } of awaited) {
    if (stuck.some((one) => sameName(one, name))) {
      throw failed(`it cannot wait for "${name}", which waits for its rows`);
    }
  }
}

/** The step, and all those that its rows lead to. */
function stepsFrom({ name, run }: Step): string[] {
  const reached = new Set([name]);
  for (const from of reached) {
    for (const hop of run.transformation.hops) {
      if (hop.enabled && hop.from === from) reached.add(hop.to);
    }
  }
  return [...reached];
}
