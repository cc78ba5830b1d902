export type Edge = readonly [number, number];

/** Groups of the numbers below a count, which can be joined. */
export class DisjointSets {
  readonly #parents: number[];

  constructor(count: number) {
    this.#parents = Array.from({ length: count }, (_, member) => member);
  }

  /** The least member of the member's group. */
  leader(member: number): number {
    const parents = this.#parents;
    while (parents[member] !== member) member = parents[member] = parents[parents[member]];
    return member;
  }

  join(a: number, b: number): void {
    const leaders = [this.leader(a), this.leader(b)];
    this.#parents[Math.max(...leaders)] = Math.min(...leaders);
  }
}

/** The indices of the edges that lie on a cycle when directions are ignored. */
export function edgesOnCycles(nodeCount: number, edges: readonly Edge[]): Set<number> {
  const touching = Array.from({ length: nodeCount }, (): number[] => []);
  edges.forEach((ends, edge) => ends.forEach((node) => touching[node].push(edge)));
  const onCycles = new Set(edges.keys());
  const depths = new Map<number, number>();

  /** Gives the least depth that the node's subtree reaches without the edge that led to it. */
  const explore = (node: number, arrivedBy: number, depth: number): number => {
    depths.set(node, depth);
    let reach = depth;
    for (const edge of touching[node].filter((one) => one !== arrivedBy)) {
      const other = edges[edge][0] === node ? edges[edge][1] : edges[edge][0];
      const seenAt = depths.get(other);
      const otherReach = seenAt ?? explore(other, edge, depth + 1);
      if (seenAt === undefined && otherReach > depth) onCycles.delete(edge);
      reach = Math.min(reach, otherReach);
    }
    return reach;
  };

  for (let node = 0; node < nodeCount; node++) {
    if (!depths.has(node)) explore(node, -1, 0);
  }
  return onCycles;
}
