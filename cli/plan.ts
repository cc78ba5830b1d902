import type { Command } from 'commander';
import type { Plan } from '../runner/transformation/plan.js';
import { addPlanningFlags, toRunOptions, type RunFlags } from './run-flags.js';

export function addPlanVerb(program: Command): void {
  const command = program
    .command('plan')
    .description('show which steps of a transformation would share a pod, and why')
    .argument('<file.ktr>');
  addPlanningFlags(command).action(plan);
}

async function plan(file: string, flags: RunFlags): Promise<void> {
  const { localRequest } = await import('../runner/local/request.js');
  const { findStep } = await import('../runner/steps/registry.js');
  const { planTransformation } = await import('../runner/transformation/plan.js');
  const { prepareTransformation } = await import('../runner/transformation/prepare.js');
  const request = localRequest(file, { parameters: flags.param, options: toRunOptions(flags) });
  const prepared = await prepareTransformation(request, findStep);
  console.log(describePlan(planTransformation(prepared, flags.placement)).join('\n'));
}

function describePlan({ copies, fragments, rowsets }: Plan): string[] {
  const nameOf = (id: number) => {
    const { step, number, count } = copies[id];
    return count === 1 ? step : `${step} (copy ${number})`;
  };
  const pods = fragments.flatMap((fragment, index) => [
    `Pod ${index + 1}: ${fragment.copies.map(nameOf).join(', ')}`,
    ...fragment.reasons.map((reason) => `  because ${reason}`),
  ]);
  const crossing = rowsets.filter((rowset) => rowset.writerFragment !== rowset.readerFragment);
  const hops = crossing.map(({ writer, reader }) => `  ${nameOf(writer)} -> ${nameOf(reader)}`);
  return [...pods, ...(hops.length > 0 ? ['Rowsets between pods:', ...hops] : [])];
}
