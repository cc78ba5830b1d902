import type { TransformationModel } from '../kettle/transformation.js';
import type { VariableChange, Variables } from '../kettle/variables.js';
import type { XmlElement } from '../kettle/xml.js';
import type { RunOptions } from '../options.js';
import type { Batch, Row } from '../rows/batch.js';
import type { Layout } from '../rows/layout.js';
import type { Logger } from '../telemetry/log.js';
import type {
  ResultFile,
  StepMetrics,
  TransformationOutcome,
  TransformationRequest,
} from './outcome.js';

/** Rows coming in. Iterating gives batches that are never empty and all have one layout. */
export interface Input extends AsyncIterable<Batch> {
  /** Whether any hop feeds it. */
  readonly connected: boolean;
  /** Undefined after the last batch. */
  next(): Promise<Batch | undefined>;
  /** Fetches the next batch in the background, which makes room for earlier steps to go on. */
  readAhead(): void;
  /** Waits for the first row or the end, and takes nothing. */
  hasRows(): Promise<boolean>;
  /** Waits like `hasRows`. With no rows the layout may be empty, so require nothing of it then. */
  layout(): Promise<Layout>;
  /** One input for each step copy that feeds this one. Read from them or from it, not both. */
  apart(): Input[];
}

/** Collects single rows into batches. It is flushed before the step waits, and at its end. */
export interface RowWriter {
  add(row: Row): void;
  /** A step that makes many rows between two reads should flush when this is true. */
  readonly isFull: boolean;
  flush(): Promise<void>;
}

/** Rows going out. Each call waits while a rowset is full, and calls must not overlap. */
export interface Output {
  /** The steps at the ends of its hops, the error hop apart. */
  readonly targets: readonly string[];
  /**
   * To all its hops: dealt in turn, copied or partitioned, as the file says. A step with no `fields`
   * sends an empty batch to make its layout known even if it has no rows.
   */
  send(batch: Batch): Promise<void>;
  sendTo(target: string, batch: Batch): Promise<void>;
  /** Sends row `i` to each step of `destinations[choices[i]]`, or nowhere if the choice is -1. */
  route(
    batch: Batch,
    destinations: readonly (readonly string[])[],
    choices: ArrayLike<number>,
  ): Promise<void>;
  rows(layout: Layout, target?: string): RowWriter;
}

/** What goes into the extra fields of a rejected row. */
export interface RejectionDetails {
  code?: string;
  /** By default, the field that the error names. */
  fields?: string;
  count?: number;
}

export interface ChildRequest extends Omit<TransformationRequest, 'options' | 'depth'> {
  /** Runs in place of the file's content. */
  model?: TransformationModel;
  /** State that the child's steps find with `run.shared`. */
  shared?: ReadonlyMap<string, unknown>;
  /** Sees each batch that a step of the child writes. */
  onRows?: (step: string, batch: Batch, run: Run) => void | Promise<void>;
}

/** What the step copies of one fragment have in common. */
export interface Run {
  readonly transformation: TransformationModel;
  readonly request: TransformationRequest;
  readonly options: RunOptions;
  /** The run's clock when it began. */
  readonly startedAt: number;
  /** Aborted when steps must halt. Pass it to anything that waits. */
  readonly signal: AbortSignal;
  /** One value for all that ask with this key. Declare an affinity to be in one fragment. */
  shared<T>(key: string, create: () => T): T;
  /** Ends the run early with success. To end it with an error, throw. */
  stop(kind: 'abort' | 'safe'): void;
  /** The live metrics of a step's copies in this fragment. */
  metricsOf(step: string): StepMetrics[];
  setVariable(change: VariableChange): void;
  addResultRows(batch: Batch): void;
  /** Runs another transformation inside this fragment. */
  runChild(request: ChildRequest, log: Logger): Promise<TransformationOutcome>;
  /** Runs once every step of every fragment has drained with no error. */
  onFinish(finish: () => unknown): void;
  /** Runs after all of this fragment's `onFinish` work. */
  onCommit(commit: () => unknown): void;
  /** Always runs, last registered first. Undo here whatever was not finished. */
  onClose(close: () => unknown): void;
}

/** What one copy of a step works with. */
export interface Step<S = unknown> {
  readonly name: string;
  readonly element: XmlElement;
  readonly copy: { number: number; count: number; partitionId?: string };
  readonly settings: S;
  readonly variables: Variables;
  readonly log: Logger;
  /** The step adds to `input`, `output` and `updated` itself. */
  readonly metrics: StepMetrics;
  readonly run: Run;
  /** All hops but those from `infoInputs`, merged. */
  readonly input: Input;
  readonly output: Output;
  readonly hasErrorHop: boolean;
  /** Whether a later step gets its rows or waits for it, and so may use what it wrote. */
  readonly hasDependents: boolean;
  inputFrom(step: string): Input;
  /** The declaration's `fields`, for the layouts that really arrive. */
  outputLayout(): Promise<Layout>;
  /**
   * Sends a row down the error hop as it came in. With no error hop it throws the error, naming
   * the row if the batch is the one last read.
   */
  reject(batch: Batch, row: number, error: unknown, details?: RejectionDetails): void;
  /** Waits until a step of `waitsFor` is done: one copy, or all. */
  waitFor(step: string, copy?: number): Promise<void>;
  addResultFile(url: string, details?: Partial<Pick<ResultFile, 'type' | 'comment'>>): void;
}
