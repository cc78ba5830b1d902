import { escapeUTF8 } from 'entities';
import type { Diagram, DiagramEdge, DiagramNode } from './diagram.js';

/** What a run adds to a node: a colour, and lines of text under its name. */
export interface NodeState {
  tone?: 'running' | 'succeeded' | 'failed' | 'warning';
  notes?: string[];
}

/** Spoon's icons are 32 points wide, and its labels overlap at that scale. */
const SCALE = 1.25;
const HALF_BOX = 18;
const MARGIN = 100;
const LINE_HEIGHT = 14;

const TONES = {
  idle: '#eef1f5',
  running: '#cfe3ff',
  succeeded: '#d2f2da',
  failed: '#ffd6d3',
  warning: '#ffe9b3',
};
const STROKES: Record<DiagramEdge['kind'], string> = {
  always: '#44546a',
  success: '#1a7f37',
  failure: '#cf222e',
  disabled: '#b8bfc9',
};

export function drawDiagram({ nodes, edges }: Diagram, states: NodeState[] = []): string {
  const placed = place(nodes);
  const width = Math.max(0, ...placed.map((node) => node.x)) + MARGIN;
  const height = Math.max(0, ...placed.map((node) => node.y)) + MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"`,
    `  viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12" text-anchor="middle">`,
    ...Object.entries(STROKES).map(([kind, colour]) => drawArrowHead(kind, colour)),
    '<rect width="100%" height="100%" fill="white"/>',
    ...edges.map((edge) => drawEdge(placed[edge.from], placed[edge.to], edge.kind)),
    ...placed.map((node, index) => drawNode(node, states[index] ?? {})),
    '</svg>\n',
  ].join('\n');
}

/** Moves the drawing to the corner. A hand-written file has no positions, and gets a row. */
function place(nodes: DiagramNode[]): DiagramNode[] {
  const hasPositions = nodes.some((node) => node.x !== 0 || node.y !== 0);
  const spread = hasPositions ? nodes : nodes.map((node, i) => ({ ...node, x: i * 140 }));
  const left = Math.min(...spread.map((node) => node.x));
  const top = Math.min(...spread.map((node) => node.y));
  return spread.map((node) => ({
    ...node,
    x: Math.round((node.x - left) * SCALE + MARGIN),
    y: Math.round((node.y - top) * SCALE + MARGIN / 2),
  }));
}

function drawArrowHead(kind: string, colour: string): string {
  const size = 'markerWidth="8" markerHeight="8" refX="7" refY="4"';
  return `<marker id="${kind}" ${size} orient="auto"><path d="M0 0L8 4L0 8z" fill="${colour}"/></marker>`;
}

function drawEdge(from: DiagramNode, to: DiagramNode, kind: DiagramEdge['kind']): string {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const insideBox = HALF_BOX / Math.max(Math.abs(dx), Math.abs(dy), HALF_BOX);
  const end = [to.x - dx * insideBox, to.y - dy * insideBox].map(Math.round);
  const dashes = kind === 'failure' || kind === 'disabled' ? ' stroke-dasharray="5 3"' : '';
  const style = `stroke="${STROKES[kind]}" marker-end="url(#${kind})"${dashes}`;
  return `<path d="M${from.x} ${from.y}L${end.join(' ')}" ${style}/>`;
}

function drawNode({ name, type, x, y }: DiagramNode, { tone, notes = [] }: NodeState): string {
  const box = `x="${-HALF_BOX}" y="${-HALF_BOX}" width="${2 * HALF_BOX}" height="${2 * HALF_BOX}"`;
  const halo = 'stroke="white" stroke-linejoin="round" paint-order="stroke"';
  const lines = [name, type, ...notes].map((line, i) => {
    const look =
      i === 0
        ? 'fill="#1f2328" stroke-width="3"'
        : 'fill="#59636e" stroke-width="6" font-size="10"';
    return `<text y="${HALF_BOX + LINE_HEIGHT * (i + 1)}" ${look} ${halo}>${escapeUTF8(line)}</text>`;
  });
  const initials = type.replace(/[^A-Z]/g, '').slice(0, 2);
  return [
    `<g transform="translate(${x} ${y})">`,
    `<rect ${box} rx="6" fill="${TONES[tone ?? 'idle']}" stroke="#44546a"/>`,
    `<text y="4" font-weight="bold" fill="#44546a">${initials}</text>`,
    ...lines,
    '</g>',
  ].join('');
}
