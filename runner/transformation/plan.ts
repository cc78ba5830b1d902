import { sameName } from '../kettle/transformation.js';
import type { Placement } from '../options.js';
import type { RowsetAddress } from '../transport/link.js';
import { DisjointSets, edgesOnCycles, type Edge } from './graph.js';
import { leastRows } from './guards.js';
import type { PreparedStep, PreparedTransformation } from './prepare.js';
import { copiesOf, wiresOf, type StepCopy, type Wire } from './wiring.js';

export interface RowsetPlan extends Wire, RowsetAddress {
  /** Its stream rejoins another, so it overflows to disk while its reader waits for that one. */
  spills: boolean;
}

export interface FragmentPlan {
  /** Ids of step copies. */
  copies: number[];
  /** Why they share a fragment. */
  reasons: string[];
}

/** Plain data, and the same wherever it is made from the same request. */
export interface Plan {
  copies: StepCopy[];
  rowsets: RowsetPlan[];
  fragments: FragmentPlan[];
}

/** Copies that must be in one fragment. */
interface Bond {
  copies: number[];
  reason: string;
}

export function planTransformation(prepared: PreparedTransformation, placement: Placement): Plan {
  const copies = copiesOf(prepared);
  const wires = wiresOf(prepared, copies);
  const steps = new Map(prepared.steps.map((step) => [step.model.name, step]));
  const stepOf = (copy: StepCopy) => steps.get(copy.step)!;
  const waits = copies.flatMap((copy) => waitEdges(copy, stepOf(copy), copies));

  const fragments = cut(copies, [
    ...placementBonds(placement, copies, wires, stepOf),
    ...affinityBonds(prepared, copies, stepOf),
    ...waits.map((ends) => ({ copies: [...ends], reason: 'one waits for the other' })),
  ]);
  const fragmentOf = new Map(fragments.flatMap((one, i) => one.copies.map((id) => [id, i])));
  const edges = wires.map(({ writer, reader }): Edge => [writer, reader]);
  const rejoining = edgesOnCycles(copies.length, [...edges, ...waits]);
  const rowsets = wires.map((wire, id) => ({
    ...wire,
    id,
    capacity: prepared.model.rowsetSize,
    writerFragment: fragmentOf.get(wire.writer)!,
    readerFragment: fragmentOf.get(wire.reader)!,
    spills: rejoining.has(id),
  }));
  return { copies, rowsets, fragments };
}

function waitEdges(waiter: StepCopy, step: PreparedStep, copies: StepCopy[]): Edge[] {
  const names = step.declaration.waitsFor?.(step.settings) ?? [];
  const awaited = copies.filter((copy) => names.some((name) => sameName(name, copy.step)));
  return awaited.map((copy) => [copy.id, waiter.id]);
}

function placementBonds(
  placement: Placement,
  copies: StepCopy[],
  wires: Wire[],
  stepOf: (copy: StepCopy) => PreparedStep,
): Bond[] {
  if (placement === 'per-step') return [];
  if (placement === 'single') {
    return [{ copies: copies.map((copy) => copy.id), reason: 'the placement is single' }];
  }
  const isParallel = (copy: StepCopy) => copy.count > 1 || stepOf(copy).model.clusterSchema !== '';
  const serial = copies.filter((copy) => !isParallel(copy)).map((copy) => copy.id);
  const twins = wires.filter(({ writer, reader, partitioning }) => {
    const ends = [copies[writer], copies[reader]];
    const alike = ends[0].count === ends[1].count && ends[0].number === ends[1].number;
    return alike && !partitioning && ends.every(isParallel);
  });
  return [
    { copies: serial, reason: 'steps with one copy are fused' },
    ...twins.map(({ writer, reader }) => ({
      copies: [writer, reader],
      reason: 'a copy is fused with its twin in the next step',
    })),
  ];
}

function affinityBonds(
  { model, variables, request }: PreparedTransformation,
  copies: StepCopy[],
  stepOf: (copy: StepCopy) => PreparedStep,
): Bond[] {
  const sharers = new Map<string, number[]>();
  const common = { transformation: model, variables, options: request.options };
  for (const copy of copies) {
    const { declaration, settings } = stepOf(copy);
    const declared = declaration.affinity?.({ ...common, settings, name: copy.step }) ?? [];
    const guarded = leastRows(request.options, copy.step) > 0 ? [`the guard of ${copy.step}`] : [];
    for (const key of [...declared, ...guarded]) {
      sharers.set(key, [...(sharers.get(key) ?? []), copy.id]);
    }
  }
  return [...sharers].map(([key, ids]) => ({ copies: ids, reason: `they share ${key}` }));
}

function cut(copies: StepCopy[], bonds: Bond[]): FragmentPlan[] {
  const groups = new DisjointSets(copies.length);
  for (const bond of bonds) {
    for (const id of bond.copies) groups.join(bond.copies[0], id);
  }
  const ids = copies.map((copy) => copy.id);
  const leaders = ids.filter((id) => groups.leader(id) === id);
  const fragments = leaders.map((leader) => {
    const isMember = (id: number) => groups.leader(id) === leader;
    const own = bonds.filter((bond) => bond.copies.length > 1 && isMember(bond.copies[0]));
    return { copies: ids.filter(isMember), reasons: [...new Set(own.map((bond) => bond.reason))] };
  });
  return fragments.length > 0 ? fragments : [{ copies: [], reasons: [] }];
}
