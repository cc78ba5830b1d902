import type { HopCondition } from '../kettle/job.js';

/** The entries that the machine passes by itself. */
export type Marker = 'start' | 'dummy' | 'success';

/** How the machine treats an entry. */
export interface EntryFlow {
  marker?: Marker;
  /** Only its unconditional hops are followed. */
  givesNoVerdict?: boolean;
  /** A hop into it leaves the error count as it is. */
  keepsErrors?: boolean;
  /** It runs once for each result row, until one fails. */
  perRow?: boolean;
  /** Its job ends with it. */
  aborts?: boolean;
  /** On START: the job begins again whenever it ends. */
  repeats?: boolean;
}

export interface GraphNode extends EntryFlow {
  name: string;
  type: string;
  parallel?: boolean;
  /** The job aborts even if this entry succeeds, so a run is not resumed here by choice. */
  doomed?: boolean;
  /** `to` is an index into the graph's nodes. */
  hops: { to: number; when: HopCondition }[];
}

/** All that the machine knows of a job file. It holds no settings. */
export interface JobGraph {
  /** A digest of the rest. */
  key: string;
  file: string;
  name: string;
  /** START comes first. */
  nodes: GraphNode[];
}

/** The graphs of a run by key: the first job's, and each that a report brought. */
export type Graphs = Pick<ReadonlyMap<string, JobGraph>, 'get'>;

export function nodesAfter(node: GraphNode, success: boolean): number[] {
  const met = node.givesNoVerdict ? 'always' : success ? 'success' : 'failure';
  return node.hops.filter(({ when }) => when === 'always' || when === met).map((hop) => hop.to);
}

export function markDoomedNodes(nodes: GraphNode[]): void {
  const isDoomed = (node: GraphNode) =>
    node.aborts ||
    (nodesAfter(node, true).length > 0 && node.hops.every((hop) => nodes[hop.to].doomed));
  for (;;) {
    const found = nodes.filter((node) => !node.doomed && isDoomed(node));
    if (found.length === 0) return;
    for (const node of found) node.doomed = true;
  }
}
