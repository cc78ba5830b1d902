import type { WriteStream } from 'node:tty';
import type { LogSink } from '../runner/telemetry/log.js';
import type { StepMetrics } from '../runner/transformation/outcome.js';
import { formatTable } from './table.js';

const HEADING = ['step', 'rows', 'rows/s', 'state'];
const WRAPPING = { off: '\x1b[?7l', on: '\x1b[?7h' };

/** A copy that is no longer heard of belongs to a transformation that has ended. */
const FORGET_AFTER_MS = 1500;

interface Shown {
  metrics: StepMetrics;
  cells: string[];
  heardAt: number;
}

/** A table of rows and speeds that stays below the log on a terminal. */
export class LiveView {
  readonly #terminal: WriteStream;
  readonly #copies = new Map<string, Shown>();
  #linesShown = 0;

  constructor(terminal: WriteStream) {
    this.#terminal = terminal;
  }

  /** A sink whose lines appear above the table. */
  above(sink: LogSink): LogSink {
    return (record) => {
      this.erase();
      sink(record);
    };
  }

  update(metrics: StepMetrics[]): void {
    for (const now of metrics) {
      const name = `${now.step}.${now.copy}`;
      const before = this.#copies.get(name)?.metrics;
      const cells = [name, ...describe(now, before)];
      this.#copies.set(name, { metrics: { ...now }, cells, heardAt: Date.now() });
    }
    for (const [name, { heardAt }] of this.#copies) {
      if (Date.now() - heardAt > FORGET_AFTER_MS) this.#copies.delete(name);
    }
    this.erase();
    const rows = [...this.#copies.values()].map(({ cells }) => cells);
    const shown = [HEADING, ...rows.slice(0, Math.max(1, this.#terminal.rows - 2))];
    this.#terminal.write(`${WRAPPING.off}${formatTable(shown, 'right')}\n${WRAPPING.on}`);
    this.#linesShown = shown.length;
  }

  erase(): void {
    if (this.#linesShown === 0) return;
    this.#terminal.moveCursor(0, -this.#linesShown);
    this.#terminal.clearScreenDown();
    this.#linesShown = 0;
  }
}

function rowsOf({ read, written, input, output }: StepMetrics): number {
  return Math.max(read, written, input, output);
}

function describe(now: StepMetrics, before?: StepMetrics): string[] {
  const growth = (of: (metrics: StepMetrics) => number) => of(now) - (before ? of(before) : 0);
  const seconds = growth((metrics) => metrics.seconds);
  const speed = seconds > 0 ? Math.round(growth(rowsOf) / seconds) : 0;
  const state = now.done ? 'done' : STATES[now.waiting ?? 'nothing'];
  return [rowsOf(now).toLocaleString('en-US'), speed.toLocaleString('en-US'), state];
}

const STATES = { input: 'waits for rows', output: 'its rowset is full', nothing: 'working' };
