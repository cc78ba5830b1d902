import { hopCondition } from '../kettle/job.js';
import { readXmlFile } from '../kettle/parse-xml.js';
import { loadTransformation, sameName } from '../kettle/transformation.js';
import type { XmlElement } from '../kettle/xml.js';

export interface DiagramNode {
  name: string;
  type: string;
  x: number;
  y: number;
}

export interface DiagramEdge {
  /** Indices of nodes. */
  from: number;
  to: number;
  kind: 'always' | 'success' | 'failure' | 'disabled';
}

/** A job or a transformation as Spoon draws it. Plain data. */
export interface Diagram {
  nodes: DiagramNode[];
  edges: DiagramEdge[];
}

export async function transformationDiagram(file: string): Promise<Diagram> {
  const { steps, hops } = await loadTransformation(file);
  const indexOf = (name: string) => steps.findIndex((step) => step.name === name);
  const edges = hops.map(({ from, to, enabled }): DiagramEdge => {
    const isErrorHop = sameName(steps[indexOf(from)].errorHandling?.target ?? '', to);
    const kind = isErrorHop ? 'failure' : 'always';
    return { from: indexOf(from), to: indexOf(to), kind: enabled ? kind : 'disabled' };
  });
  const nodes = steps.map(({ name, type, position }) => ({ name, type, ...position }));
  return { nodes, edges };
}

/** It shows the entries that START cannot reach too, which the job's model leaves out. */
export async function jobDiagram(file: string): Promise<Diagram> {
  const job = await readXmlFile(file, 'job');
  const entries = job.all('entries/entry');
  const endOf = (hop: XmlElement, end: string) =>
    entries.findIndex(
      (entry) =>
        sameName(entry.text('name'), hop.text(end)) &&
        entry.integer('nr', 0) === hop.integer(`${end}_nr`, 0),
    );
  const edges = job.all('hops/hop').map((hop): DiagramEdge => {
    const kind = hop.flag('enabled', true) ? hopCondition(hop) : 'disabled';
    return { from: endOf(hop, 'from'), to: endOf(hop, 'to'), kind };
  });
  const nodes = entries.map((entry) => ({
    name: entry.text('name'),
    type: entry.text('type'),
    x: entry.integer('xloc', 0),
    y: entry.integer('yloc', 0),
  }));
  return { nodes, edges: edges.filter(({ from, to }) => from >= 0 && to >= 0) };
}
