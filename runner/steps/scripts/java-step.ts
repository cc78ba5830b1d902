import { failed } from '../../errors.js';
import { sameName } from '../../kettle/transformation.js';
import { Batch } from '../../rows/batch.js';
import type { Layout } from '../../rows/layout.js';
import type { ScriptHost } from '../../scripting/host.js';
import { fromJava, type JavaRow } from '../../scripting/java/cells.js';
import type { RowMeta } from '../../scripting/java/rows.js';
import { intOf, optionalString, present, stringOf } from '../../scripting/java/values.js';
import { VariableSpace, type SpaceSource } from '../../scripting/java/variable-space.js';
import type { Step } from '../../transformation/step.js';
import type { RowTraffic } from './row-traffic.js';

export function hostOf({ run, variables, log }: Step): ScriptHost {
  return { options: run.options, variables, log, publish: (change) => run.setVariable(change) };
}

function sourceOf(step: Step, name: string, publishes = false): SpaceSource {
  const { variables, log, run } = step;
  function setVariable(variable: string, value: string | null): void {
    variables.set(variable, value ?? '');
    if (publishes) run.setVariable({ name: variable, value: value ?? '', scope: 'parent-job' });
  }
  return { name, file: run.transformation.file, variables, log, setVariable };
}

const cellsOf = (row: JavaRow) => (layout: Layout) =>
  layout.fields.map((field, index) => fromJava(row[index], field));

/** The end of a hop, for `putRowTo`. */
export class TargetRowSet {
  readonly #target: string;

  constructor(target: string) {
    this.#target = target;
  }

  getDestinationStepName(): string {
    return this.#target;
  }
}

/** Kettle's Trans and TransMeta. */
export class JavaTransformation extends VariableSpace {
  readonly #step: Step;

  constructor(step: Step) {
    super(sourceOf(step, step.run.transformation.name));
    this.#step = step;
  }

  getTransMeta(): this {
    return this;
  }

  getParentJob(): VariableSpace {
    const name = this.getVariable('Internal.Job.Name') ?? '';
    return new VariableSpace(sourceOf(this.#step, name, true));
  }

  getParentVariableSpace(): VariableSpace {
    return this.getParentJob();
  }
}

/** Kettle's BaseStep: `_step_` to JavaScript, and the superclass of a Java class. */
export class JavaStep extends VariableSpace {
  readonly #step: Step;
  readonly #traffic: RowTraffic;

  constructor(step: Step, traffic: RowTraffic) {
    super(sourceOf(step, step.name));
    this.#step = step;
    this.#traffic = traffic;
  }

  getStepname(): string {
    return this.#step.name;
  }

  getCopy(): number {
    return this.#step.copy.number;
  }

  getUniqueStepNrAcrossSlaves(): number {
    return this.#step.copy.number;
  }

  getUniqueStepCountAcrossSlaves(): number {
    return this.#step.copy.count;
  }

  getPartitionID(): string | null {
    return this.#step.copy.partitionId ?? null;
  }

  getTrans(): JavaTransformation {
    return new JavaTransformation(this.#step);
  }

  getTransMeta(): JavaTransformation {
    return this.getTrans();
  }

  getStepMeta(): this {
    return this;
  }

  isDoingErrorHandling(): boolean {
    return this.#step.hasErrorHop;
  }

  getInputRowMeta(): RowMeta | null {
    return this.#traffic.inputMeta;
  }

  getOutputRowMeta(): RowMeta | null {
    return this.#traffic.outputMeta;
  }

  putRow(meta: RowMeta, row: JavaRow): void {
    this.#traffic.write(meta, cellsOf(row));
  }

  findOutputRowSet(name: unknown): TargetRowSet | null {
    const target = this.#step.output.targets.find((one) => sameName(one, stringOf(name)));
    return target === undefined ? null : new TargetRowSet(target);
  }

  putRowTo(meta: RowMeta, row: JavaRow, target: TargetRowSet): void {
    this.#traffic.write(meta, cellsOf(row), present(target).getDestinationStepName());
  }

  putError({ layout }: RowMeta, row: JavaRow, count: unknown, ...texts: unknown[]): void {
    const [description, fields, code] = texts.map((text) => optionalString(text) ?? undefined);
    const batch = Batch.fromRows(layout, [cellsOf(row)(layout)]);
    this.#step.reject(batch, 0, failed(description ?? ''), { count: intOf(count), fields, code });
  }

  getLinesRead(): bigint {
    return BigInt(this.#traffic.read);
  }

  getLinesWritten(): bigint {
    return BigInt(this.#traffic.written);
  }

  getLinesRejected(): bigint {
    return BigInt(this.#step.metrics.rejected);
  }

  getLinesInput(): bigint {
    return BigInt(this.#step.metrics.input);
  }

  getLinesOutput(): bigint {
    return BigInt(this.#step.metrics.output);
  }

  getLinesUpdated(): bigint {
    return BigInt(this.#step.metrics.updated);
  }

  incrementLinesInput(): bigint {
    return BigInt(++this.#step.metrics.input);
  }

  incrementLinesOutput(): bigint {
    return BigInt(++this.#step.metrics.output);
  }

  incrementLinesUpdated(): bigint {
    return BigInt(++this.#step.metrics.updated);
  }

  incrementLinesRejected(): bigint {
    return BigInt(++this.#step.metrics.rejected);
  }

  getErrors(): bigint {
    return BigInt(this.#traffic.errors);
  }

  setErrors(count: unknown): void {
    this.#traffic.errors = intOf(count);
  }

  stopAll(): void {
    this.#traffic.isStopping = true;
  }

  isStopped(): boolean {
    return this.#traffic.isStopping || this.#step.run.signal.aborted;
  }

  /** Progress is reported by the engine. */
  checkFeedback(): boolean {
    return false;
  }
}
