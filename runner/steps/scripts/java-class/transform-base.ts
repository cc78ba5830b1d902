import type { BaseClass } from '../../../scripting/compiler/compile.js';
import type { JavaRow } from '../../../scripting/java/cells.js';
import { constructible, enumConstants, type JavaClasses } from '../../../scripting/java/class.js';
import { JavaException } from '../../../scripting/java/exceptions.js';
import { resizeArray, resizedCopy, RowMeta } from '../../../scripting/java/rows.js';
import { present } from '../../../scripting/java/values.js';
import type { Step } from '../../../transformation/step.js';
import { JavaStep, JavaTransformation, TargetRowSet } from '../java-step.js';
import type { RowTraffic } from '../row-traffic.js';
import { FieldHelper } from './field-helper.js';
import { RowSource } from './row-source.js';
import type { ClassSettings } from './settings.js';

/** Yields what must be awaited before it can go on. */
export type Waiting<T> = Generator<Promise<unknown>, T, void>;

function nameOfTagged(steps: ClassSettings['infoSteps'], tag: string, kind: string): string {
  const name = steps.find((one) => one.tag === tag)?.name;
  if (!name) throw new JavaException('KettleException', `no ${kind} step has the tag "${tag}"`);
  return name;
}

/** Kettle's TransformClassBase, which a user's class extends. */
export class TransformBase extends JavaStep {
  /** The inherited fields, with the keys that compiled Java uses. */
  readonly fields: {
    $first: boolean;
    $parent: JavaStep;
    $log: JavaStep;
    $meta: JavaStep;
    $data: Record<string, RowMeta | null>;
  };
  readonly #step: Step<ClassSettings>;
  readonly #traffic: RowTraffic;
  readonly #main: RowSource;
  readonly #infos = new Map<string, RowSource>();
  readonly #helpers: Record<string, Map<string, FieldHelper>> = {
    In: new Map(),
    Out: new Map(),
    Info: new Map(),
  };

  constructor(step: Step<ClassSettings>, traffic: RowTraffic) {
    super(step, traffic);
    this.#step = step;
    this.#traffic = traffic;
    this.#main = new RowSource(step.input);
    const $data: Record<string, RowMeta | null> = { $inputRowMeta: null, $outputRowMeta: null };
    this.fields = { $first: true, $parent: this, $log: this, $meta: this, $data };
  }

  async #learnLayouts(): Promise<void> {
    const { $data } = this.fields;
    $data.$inputRowMeta = this.#traffic.inputMeta = this.#main.getRowMeta();
    $data.$outputRowMeta = this.#traffic.outputMeta = new RowMeta(await this.#step.outputLayout());
  }

  *getRow(): Waiting<JavaRow | null> {
    const row = yield* this.getRowFrom(this.#main);
    if (this.#traffic.outputMeta === null) yield this.#learnLayouts();
    return row;
  }

  *getRowFrom(source: RowSource): Waiting<JavaRow | null> {
    if (present(source).needsRows) yield source.fill();
    const row = source.take();
    if (row) this.#traffic.read++;
    return row;
  }

  override *putRow(meta: RowMeta, row: JavaRow): Waiting<void> {
    super.putRow(meta, row);
    if (this.#traffic.isFull) yield this.#traffic.flush();
  }

  override *putRowTo(meta: RowMeta, row: JavaRow, target: TargetRowSet): Waiting<void> {
    super.putRowTo(meta, row, target);
    if (this.#traffic.isFull) yield this.#traffic.flush();
  }

  findInputRowSet(name: string): RowSource {
    let source = this.#infos.get(name);
    if (!source) this.#infos.set(name, (source = new RowSource(this.#step.inputFrom(name))));
    return source;
  }

  findInfoRowSet(tag: string): RowSource {
    return this.findInputRowSet(nameOfTagged(this.#step.settings.infoSteps, tag, 'info'));
  }

  findTargetRowSet(tag: string): TargetRowSet {
    return present(
      this.findOutputRowSet(nameOfTagged(this.#step.settings.targetSteps, tag, 'target')),
    );
  }

  get(kind: string, name: string): FieldHelper {
    let helper = this.#helpers[kind].get(name);
    if (!helper)
      this.#helpers[kind].set(name, (helper = new FieldHelper(this.#metaOf(kind, name), name)));
    return helper;
  }

  #metaOf(kind: string, field: string): RowMeta | null {
    if (kind !== 'Info')
      return this.fields.$data[kind === 'In' ? '$inputRowMeta' : '$outputRowMeta'];
    const metas = [...this.#infos.values()].map((source) => source.getRowMeta());
    return metas.find((meta) => meta?.searchValueMeta(field)) ?? new RowMeta();
  }

  getParameter(tag: string): string | null {
    const parameter = this.#step.settings.parameters.findLast((one) => one.tag === tag);
    return this.environmentSubstitute(parameter?.value || null);
  }

  createOutputRow(row: JavaRow | null, size: unknown): JavaRow {
    return this.#step.settings.clearsFields ? resizedCopy(null, size) : resizeArray(row, size);
  }

  init(): boolean {
    return true;
  }

  /** There is nothing to release: the engine closes the step's hops. */
  dispose(): void {}

  /** The engine ends the output when `processRow` gives false. */
  setOutputDone(): void {}
}

const KETTLE = 'org.pentaho.di';
const OWN_PACKAGE = `${KETTLE}.trans.steps.userdefinedjavaclass`;
const ROW_META = `${KETTLE}.core.row.RowMetaInterface`;

export const BASE_CLASS: BaseClass = {
  type: TransformBase,
  waiting: ['getRow', 'getRowFrom', 'putRow', 'putRowTo'],
  fields: { first: 'boolean', parent: 'step', log: 'step', meta: 'step', data: 'java.lang.Object' },
  nestedFields: { inputRowMeta: ROW_META, outputRowMeta: ROW_META },
  imports: [
    OWN_PACKAGE,
    ...['trans.step', 'core.row', 'core', 'core.exception'].map((name) => `${KETTLE}.${name}`),
  ].map((name) => `${name}.*`),
};

/** The classes that only a step's own class can use. */
export const STEP_CLASSES: JavaClasses = {
  [`${OWN_PACKAGE}.Fields`]: { statics: enumConstants(['In', 'Out', 'Info']) },
  [`${OWN_PACKAGE}.FieldHelper`]: constructible(FieldHelper),
  [`${OWN_PACKAGE}.TransformClassBase`]: { type: TransformBase },
  [`${KETTLE}.trans.step.StepMetaInterface`]: {},
  [`${KETTLE}.trans.step.StepDataInterface`]: {},
  [`${KETTLE}.core.RowSet`]: {
    type: RowSource,
    is: (value) => value instanceof RowSource || value instanceof TargetRowSet,
  },
  [`${KETTLE}.trans.Trans`]: { type: JavaTransformation },
  [`${KETTLE}.trans.TransMeta`]: { type: JavaTransformation },
};
