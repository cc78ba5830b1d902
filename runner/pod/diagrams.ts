import path from 'node:path';
import { jobDiagram, transformationDiagram } from '../diagram/diagram.js';
import type { Diagram, DiagramNode } from '../diagram/diagram.js';
import { kindOfFile, type PreflightReport } from '../job/preflight.js';
import { SOURCE_ROOT } from './layout.js';

/** They travel in one report, and are kept in one Kubernetes object. */
const MOST_BYTES = 400 * 1024;

export interface FileDiagram extends Diagram {
  /** Its path in the source tree, as `calls` has it too. */
  file: string;
  nodes: (DiagramNode & { calls?: string })[];
}

/** The run's own file comes first. */
export type RunDiagrams = FileDiagram[];

/** Draws each file that the run is known to call, for as long as there is room. */
export async function drawFiles({ models, calls }: PreflightReport): Promise<RunDiagrams> {
  const diagrams = [];
  let room = MOST_BYTES;
  for (const file of models.keys()) {
    const draw = kindOfFile(file) === 'job' ? jobDiagram : transformationDiagram;
    const { nodes, edges } = await draw(file);
    const linked = nodes.map((node) => {
      const site = calls.find((one) => one.file === file && (one.entry ?? one.step) === node.name);
      return { ...node, calls: site?.target && path.relative(SOURCE_ROOT, site.target) };
    });
    const diagram = { file: path.relative(SOURCE_ROOT, file), nodes: linked, edges };
    room -= Buffer.byteLength(JSON.stringify(diagram));
    if (room < 0) break;
    diagrams.push(diagram);
  }
  return diagrams;
}
