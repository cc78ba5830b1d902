import { failed, locate } from '../errors.js';
import { group } from '../kettle/settings.js';
import { sameName } from '../kettle/transformation.js';
import type { Variables, VariableValues } from '../kettle/variables.js';
import type { XmlElement } from '../kettle/xml.js';
import type { Batch } from '../rows/batch.js';
import { Layout } from '../rows/layout.js';
import type { Logger } from '../telemetry/log.js';
import { Capture } from './capture.js';
import type { StepDeclaration } from './declaration.js';
import { ErrorHop } from './error-hop.js';
import type { FragmentRun } from './fragment-run.js';
import { leastRows, RowCountGuard } from './guards.js';
import { Inputs } from './inputs.js';
import type { CopyCapture, ResultFile, StepMetrics } from './outcome.js';
import { Outputs } from './outputs.js';
import type { Ports } from './ports.js';
import type { PreparedStep } from './prepare.js';
import type { Input, RejectionDetails, Step } from './step.js';
import type { StepCopy } from './wiring.js';

/** Thrown into a source at a safe stop, to end it as if it had no more rows. */
const SAFE_STOP = new Error('the run was stopped safely');

/** One copy of a step, from its initialisation to the end of its rows. */
export class RunningStep implements Step {
  readonly name: string;
  readonly element: XmlElement;
  readonly copy: StepCopy;
  readonly settings: unknown;
  readonly variables: Variables;
  readonly log: Logger;
  readonly metrics: StepMetrics;
  readonly run: FragmentRun;
  readonly output: Outputs;
  readonly #outputFill: () => number;
  readonly #declaration: StepDeclaration;
  readonly #infoInputs: readonly string[];
  readonly #inputs: Inputs;
  readonly #errorHop?: ErrorHop;
  readonly #capture: Capture;
  #state: unknown;

  constructor(
    { model, declaration }: PreparedStep,
    copy: StepCopy,
    ports: Ports,
    run: FragmentRun,
  ) {
    this.name = model.name;
    this.element = model.element;
    this.copy = copy;
    this.run = run;
    this.variables = run.variables.with(copyVariables(copy));
    this.settings = group(declaration.settings).read(model.element, this.variables);
    this.log = run.log.about(`${model.name}.${copy.number}`);
    this.metrics = run.track(copy);
    // A rowset with no room for the next batch is full, however few rows it holds.
    this.#outputFill = () => (this.metrics.waiting === 'output' ? 1 : ports.outputFill());
    this.#declaration = declaration;
    this.#infoInputs = declaration.infoInputs?.(this.settings).filter(Boolean) ?? [];
    this.#capture = new Capture(run.request.captureRows ?? 0);

    const handling = declaration.errorHop ? model.errorHandling : undefined;
    const errorHop = ports.hops.find((hop) => handling && sameName(hop.target, handling.target));
    this.#errorHop = handling && new ErrorHop(handling, errorHop, this.variables, this.metrics);
    this.output = new Outputs({
      hops: ports.hops.filter((hop) => hop !== errorHop),
      distributes: model.distributes,
      metrics: this.metrics,
      observe: (batch) => this.#observe(batch),
    });
    this.#inputs = new Inputs({
      lanes: ports.lanes,
      infoInputs: this.#infoInputs,
      changed: ports.changed,
      metrics: this.metrics,
      flushOutput: () => this.#flush(),
    });
  }

  get input(): Input {
    return this.#inputs.main;
  }

  get liveMetrics(): StepMetrics {
    return { ...this.metrics, outputFill: this.#outputFill() };
  }

  get hasErrorHop(): boolean {
    return this.#errorHop !== undefined;
  }

  get hasDependents(): boolean {
    return this.output.targets.length > 0 || this.run.isAwaited(this.name);
  }

  get capture(): CopyCapture {
    const { rowCount, first } = this.#capture;
    const { step, copy, rejected } = this.metrics;
    return { step, copy, rowCount, errorRowCount: rejected, first };
  }

  inputFrom(step: string): Input {
    return this.#inputs.from(step);
  }

  async outputLayout(): Promise<Layout> {
    if (!this.#declaration.fields) return Layout.EMPTY;
    const infoLayouts = new Map<string, Layout | undefined>();
    for (const step of this.#infoInputs) infoLayouts.set(step, await this.#inputs.layoutOf(step));
    const { settings, name, variables } = this;
    const input = await this.input.layout();
    const info = (step: string) => infoLayouts.get(step) ?? Layout.EMPTY;
    return this.#declaration.fields({ settings, name, variables, input, info });
  }

  reject(batch: Batch, row: number, error: unknown, details: RejectionDetails = {}): void {
    const rowNumber = this.#inputs.rowNumber(batch, row);
    if (!this.#errorHop || this.run.signal.aborted) throw locate(error, { row: rowNumber });
    this.#errorHop.add(batch, row, error, details, rowNumber ?? this.metrics.read);
  }

  async waitFor(step: string, copy?: number): Promise<void> {
    const copies = this.run.metricsOf(step).filter((one) => (copy ?? one.copy) === one.copy);
    if (copies.length === 0) throw failed(`it waits for "${step}", and no such step or copy runs`);
    await this.#inputs.wait([], () => copies.every((one) => one.done));
  }

  addResultFile(url: string, details: Partial<ResultFile> = {}): void {
    const origins = { parentOrigin: this.run.transformation.name, origin: this.name };
    const file = { url, type: 'GENERAL' as const, comment: '', time: Date.now() };
    this.run.report.files.push({ ...file, ...origins, ...details });
  }

  async initialise(): Promise<void> {
    this.#state = await this.#declaration.initialise?.(this);
  }

  async execute(): Promise<void> {
    try {
      await this.#declaration.run(this, this.#state);
      await this.#flush();
    } catch (error) {
      if (error !== SAFE_STOP) throw error;
      await this.#errorHop?.flush();
    }
    this.#checkGuard();
    // With no rows Kettle never looks for fields, so a layout that cannot be made is no error.
    await this.output.end(() => this.outputLayout().catch(() => Layout.EMPTY));
    await this.#errorHop?.end(await this.input.layout());
    if (this.metrics.rejected > 0 && !this.#errorHop?.isConnected) {
      this.log.warn(`${this.metrics.rejected} rows were rejected, and the error hop is disabled`);
    }
    this.run.markDone(this.metrics);
    await this.#inputs.discardRest();
  }

  #checkGuard(): void {
    const create = () => new RowCountGuard(leastRows(this.run.options, this.name), this.copy.count);
    this.run.shared(`the guard of ${this.name}`, create).copyEnded(this.#capture.rowCount);
  }

  async #flush(): Promise<void> {
    await this.#errorHop?.flush();
    await this.output.flush();
  }

  async #observe(batch: Batch): Promise<void> {
    await this.run.breathe();
    if (this.run.report.stop?.kind === 'safe' && !this.#inputs.connected) throw SAFE_STOP;
    this.#capture.add(batch);
    await this.#errorHop?.flush();
    await this.run.onRows?.(this.name, batch, this.run);
  }
}

function copyVariables({ step, number, count, partitionId }: StepCopy): VariableValues {
  return {
    'Internal.Step.Name': step,
    'Internal.Step.CopyNr': String(number),
    'Internal.Step.Unique.Number': String(number),
    'Internal.Step.Unique.Count': String(count),
    ...(partitionId !== undefined && {
      'Internal.Step.Partition.ID': partitionId,
      'Internal.Step.Partition.Number': String(number).padStart(3, '0'),
    }),
  };
}
