import { sameName } from '../../kettle/transformation.js';
import type { Layout } from '../../rows/layout.js';
import { leastRows } from '../../transformation/guards.js';
import type { PreparedStep } from '../../transformation/prepare.js';
import type { RunOptions } from '../../options.js';
import type { Remark } from '../findings.js';
import { remarkOn, type Survey } from '../survey.js';

type Flow = NonNullable<Survey['flow']>;

const SORTING_TYPES = ['SortRows', 'SortedMerge'];

/** Sources that are often in order, or give one row, with nothing in the file to show it. */
const SMALL_SOURCES = ['RowGenerator', 'GetVariable', 'SystemInfo', 'MappingInput'];

/** Traps in the way that rows flow through a transformation. */
export function flowTraps(flow: Flow, options: RunOptions): Remark[] {
  return flow.steps.flatMap((step) => [
    ...unsortedInputs(step, flow),
    ...mixedLayouts(step, flow),
    ...starvedByDisabledHop(step, flow),
    ...unguardedTruncate(step, flow, options),
    ...copiesThatNeedAllRows(step, flow),
  ]);
}

function sourcesOf(step: string, { model }: Flow): string[] {
  return model.hops.filter((hop) => hop.enabled && hop.to === step).map((hop) => hop.from);
}

function unsortedInputs({ model, declaration, settings }: PreparedStep, flow: Flow): Remark[] {
  if (!declaration.needsSortedInput?.(settings)) return [];
  return sourcesOf(model.name, flow)
    .filter((source) => !maybeSorted(source, flow, new Set()))
    .map((source) =>
      remarkOn(model, 'unsorted-input', `it needs sorted rows, and nothing sorts "${source}"`),
    );
}

function maybeSorted(name: string, flow: Flow, seen: Set<string>): boolean {
  const step = flow.layouts.find(name);
  if (!step || seen.has(name)) return true;
  seen.add(name);
  const { type, element } = step.model;
  if (SORTING_TYPES.includes(type) || /\border\s+by\b/i.test(element.text('sql'))) return true;
  const main = flow.layouts.mainSources(step);
  const sources = main.length > 0 ? main : sourcesOf(name, flow);
  if (sources.length === 0) return SMALL_SOURCES.includes(type);
  // Streams that merge take turns, whatever order each is in.
  return main.length <= 1 && sources.every((source) => maybeSorted(source, flow, seen));
}

function mixedLayouts(step: PreparedStep, { layouts }: Flow): Remark[] {
  // It takes its inputs apart, though it names only one of them.
  if (step.model.type === 'JoinRows') return [];
  const [first, ...others] = layouts.mainSources(step).flatMap((source) => {
    const layout = layouts.onHop(source, step.model.name);
    return layout ? { source, fields: describeLayout(layout) } : [];
  });
  const other = others.find(({ fields }) => !sameName(fields, first.fields));
  if (!other) return [];
  const [a, b] = [first, other].map(({ source, fields }) => `"${source}" has ${fields}`);
  return [remarkOn(step.model, 'mixed-layouts', `its inputs are merged by position: ${a}; ${b}`)];
}

function describeLayout({ fields }: Layout): string {
  return fields.map(({ name, type }) => `${name} (${type})`).join(', ') || 'no fields';
}

function starvedByDisabledHop(
  { model, declaration, settings }: PreparedStep,
  flow: Flow,
): Remark[] {
  const isFed = sourcesOf(model.name, flow).length > 0;
  const named = declaration.infoInputs?.(settings) ?? [];
  return flow.model.hops
    .filter(({ enabled, to }) => !enabled && to === model.name)
    .filter(({ from }) => !isFed || named.some((name) => sameName(name, from)))
    .map(({ from }) => remarkOn(model, 'starved-step', `the hop from "${from}" is disabled`));
}

function unguardedTruncate({ model }: PreparedStep, flow: Flow, options: RunOptions): Remark[] {
  const { element } = model;
  const truncates = element.flag('truncate') || sameName(element.text('load_action'), 'TRUNCATE');
  const guards = (step: PreparedStep) =>
    step.model.type === 'DetectEmptyStream' || leastRows(options, step.model.name) > 0;
  if (!truncates || options.onEmpty || flow.steps.some(guards)) return [];
  const message = `it empties ${element.text('table')} even when no rows come`;
  return [remarkOn(model, 'unguarded-truncate', message)];
}

function copiesThatNeedAllRows({ model, declaration }: PreparedStep, flow: Flow): Remark[] {
  if (!declaration.needsAllRows || model.partitioning || model.copies.trim() === '1') return [];
  const next = flow.model.hops.filter((hop) => hop.enabled && hop.from === model.name);
  const isMerged = next.some(({ to }) => flow.layouts.find(to)?.model.type === 'SortedMerge');
  if (model.type === 'SortRows' && isMerged) return [];
  const message = `it has ${model.copies} copies, and each sees only its share of the rows`;
  return [remarkOn(model, 'copies-need-all-rows', message)];
}
