import { drawDiagram, type NodeState } from '../../runner/diagram/svg.js';
import type { FileDiagram, RunDiagrams } from '../../runner/pod/diagrams.js';
import type { EntryStatus, StepStatus } from '../api/etljob-status.js';
import { html, Html } from './html.js';
import { formatCount, toneOf } from './parts.js';
import { durationOf } from './runs.js';

/** In Spoon's points. A wider drawing scrolls, since it could not be read if it shrank to fit. */
const WIDEST_FITTED = 1200;

/** The drawing of one call of a job. `callers` is the `job` of its entries in status. */
export interface JobGraph {
  callers?: string;
  diagram: FileDiagram;
}

/** A run's drawings, with its status laid over them. */
export class RunGraphs {
  readonly #diagrams: RunDiagrams;
  readonly #entries: EntryStatus[];
  /** The run's own job, and each sub-job that has been entered. */
  readonly jobs: JobGraph[] = [];

  constructor(diagrams: RunDiagrams, entries: EntryStatus[]) {
    this.#diagrams = diagrams;
    this.#entries = entries;
    if (isJob(diagrams.at(0))) this.jobs.push({ diagram: diagrams[0] });
    for (const entry of entries) {
      const [diagram, callers] = [this.#calledBy(entry), pathOfEntry(entry)];
      const isEntered = entries.some(({ job }) => job === callers);
      if (isEntered && isJob(diagram)) this.jobs.push({ callers, diagram });
    }
  }

  drawJob({ callers, diagram }: JobGraph): Html {
    const states = diagram.nodes.map(({ name }) => {
      const entry = this.#entries.find((one) => one.name === name && one.job === callers);
      return entry ? this.#stateOfEntry(entry) : {};
    });
    return draw(diagram, states);
  }

  /** Gives nothing if the file was not known before the run. */
  drawTransformation(entry: EntryStatus): Html | undefined {
    const diagram = this.jobs.length > 0 ? this.#calledBy(entry) : this.#diagrams.at(0);
    const copiesOf = (name: string) => entry.steps?.filter((step) => step.name === name) ?? [];
    return (
      diagram &&
      draw(
        diagram,
        diagram.nodes.map(({ name }) => stateOfStep(copiesOf(name))),
      )
    );
  }

  #calledBy({ name, job }: EntryStatus): FileDiagram | undefined {
    const { nodes } = this.jobs.find(({ callers }) => callers === job)?.diagram ?? {};
    const called = nodes?.find((node) => node.name === name)?.calls;
    return this.#diagrams.find(({ file }) => file === called);
  }

  /** A JOB entry ends once it has started its sub-job, but is at work for as long as that is. */
  #stateOfEntry(entry: EntryStatus): NodeState {
    const rounds = entry.attempts > 1 ? ` ×${entry.attempts}` : '';
    if (entry.phase !== 'Entered') {
      return {
        tone: toneOf(entry.phase),
        notes: [`${entry.phase}${rounds}, ${durationOf(entry)}`],
      };
    }
    const inside = this.#entries.filter(({ job }) =>
      `${job} / `.startsWith(`${pathOfEntry(entry)} / `),
    );
    const latest = inside.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt)).at(-1);
    const { phase } = inside.find((one) => one.phase === 'Running') ?? latest ?? entry;
    return { tone: toneOf(phase), notes: [`Entered${rounds}`] };
  }
}

export function pathOfEntry({ job, name }: EntryStatus): string {
  return job ? `${job} / ${name}` : name;
}

function isJob(diagram?: FileDiagram): diagram is FileDiagram {
  return /\.kjb$/i.test(diagram?.file ?? '');
}

function draw(diagram: FileDiagram, states: NodeState[]): Html {
  const columns = diagram.nodes.map(({ x }) => x);
  const fits = Math.max(...columns) - Math.min(...columns) <= WIDEST_FITTED;
  return html`<figure class="wide ${fits && 'fitted'}">
    ${new Html(drawDiagram(diagram, states))}
  </figure>`;
}

function stateOfStep(copies: StepStatus[]): NodeState {
  if (copies.length === 0) return {};
  const sumOf = (measure: (step: StepStatus) => number) =>
    copies.reduce((sum, step) => sum + measure(step), 0);
  const rows = sumOf(({ read, written, input, output }) => Math.max(read, written, input, output));
  const speed = sumOf((step) => step.rowsPerSecond);
  const notes = [`${formatCount(rows)} rows`, `${formatCount(speed)} rows/s`];
  if (sumOf((step) => step.errors) > 0) return { tone: 'failed', notes };
  if (copies.every(({ state }) => state === 'Done')) return { tone: 'succeeded', notes };
  if (copies.some(({ state }) => state === 'Stopped')) return { notes };
  const fill = Math.max(...copies.map((step) => step.outputFill));
  const isBlocked = copies.every(({ state }) => state === 'WaitingForOutput');
  const fullness = fill > 0 ? [`rowset ${fill}% full`] : [];
  return { tone: isBlocked ? 'warning' : 'running', notes: [...notes, ...fullness] };
}
