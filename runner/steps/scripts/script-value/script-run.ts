import type { Batch } from '../../../rows/batch.js';
import type { Layout } from '../../../rows/layout.js';
import { withPackedTexts } from '../../../rows/pack-texts.js';
import { RowMeta } from '../../../scripting/java/rows.js';
import { findConvertedNames } from '../../../scripting/rhino/boxing.js';
import { outlineOf, type Outline } from '../../../scripting/rhino/outline.js';
import { parseScript } from '../../../scripting/rhino/parse.js';
import type { ParsedScript } from '../../../scripting/rhino/script.js';
import { Program, type Runnable, type Variable } from '../../../scripting/rhino/program.js';
import { Realm } from '../../../scripting/rhino/realm.js';
import { EditableRow } from '../../../transformation/edit-rows.js';
import type { Step } from '../../../transformation/step.js';
import { hostOf, JavaStep } from '../java-step.js';
import { RowTraffic } from '../row-traffic.js';
import { bindFields, bindValues, compileResults, type Binding } from './bindings.js';
import { kettleGlobals, STATUSES } from './globals.js';
import type { ScriptSettings } from './settings.js';
import { loadWaitingHelpers, waitingHelpersIn } from './waiting.js';

const STATUS = 'trans_Status';

interface Setup {
  realm: Realm;
  scripts: ParsedScript[];
  outline: Outline;
  input: Layout;
  output: Layout;
}

export async function runScripts(step: Step<ScriptSettings>): Promise<void> {
  if (!(await step.input.hasRows())) return;
  const scripts = step.settings.scripts.running.map(parseScript);
  const outline = outlineOf(scripts);
  const realm = new Realm(hostOf(step));
  if (waitingHelpersIn(outline).length > 0) realm.define(await loadWaitingHelpers(step, realm));
  const [input, output] = [await step.input.layout(), await step.outputLayout()];
  await new ScriptRun(step, { realm, scripts, outline, input, output }).run();
}

class ScriptRun {
  readonly #step: Step<ScriptSettings>;
  readonly #output: Layout;
  readonly #traffic: RowTraffic;
  readonly #program: Program;
  readonly #binding: Binding;
  readonly #storeResults: (row: EditableRow) => void;
  /** Rows that the script puts itself must keep their order among the others. */
  readonly #writesRowByRow: boolean;
  readonly #declaresStatus: boolean;
  /** Null if the first row left it undefined, after which Kettle never looks. */
  #status?: Variable | null;

  constructor(step: Step<ScriptSettings>, { realm, scripts, outline, input, output }: Setup) {
    const { settings } = step;
    this.#step = step;
    this.#output = output;
    this.#traffic = new RowTraffic(step);
    this.#traffic.inputMeta = new RowMeta(input);
    this.#traffic.outputMeta = new RowMeta(output);
    const currentRow = () => this.#program.variable('row').get();
    realm.define(kettleGlobals(step, realm, new JavaStep(step, this.#traffic), currentRow));

    const mentions = (name: string) =>
      outline.isDynamic ? scripts.some(({ text }) => text.includes(name)) : outline.used.has(name);
    const isListed = (name: string) => settings.results.some((result) => result.name === name);
    const names = input.names.filter((name) => mentions(name) || isListed(name));
    const usesRow = outline.isDynamic || mentions('row') || mentions('createRowCopy');
    const inputs = usesRow ? [...names, 'row'] : names;
    this.#program = new Program(realm, {
      scripts,
      outline,
      inputs,
      waiting: waitingHelpersIn(outline),
    });
    this.#writesRowByRow = outline.isDynamic || mentions('putRow') || mentions('_step_');
    this.#declaresStatus = outline.declared.has(STATUS);

    const named = names.map((name) => input.names.indexOf(name));
    const isConverted = findConvertedNames(scripts, outline);
    const fields = { input, output, named, usesRow, isConverted };
    const context = { program: this.#program, bridge: realm.bridge, ...fields };
    this.#binding = settings.compatible ? bindValues(context) : bindFields(context);
    this.#storeResults = compileResults(settings, context);
  }

  async run(): Promise<void> {
    const [start, transform, end] = this.#program.runnables;
    for await (const batch of this.#step.input) {
      if (this.#traffic.read === 0) {
        this.#binding.load(new EditableRow(batch, this.#output));
        await this.#runOnce(start);
      }
      await this.#transform(batch, transform);
      if (this.#traffic.isStopping) return this.#traffic.finish();
    }
    await this.#runOnce(end);
    await this.#traffic.finish();
  }

  async #runOnce(script: Runnable): Promise<void> {
    try {
      await script();
    } catch (error) {
      throw this.#program.explain(error);
    }
  }

  async #transform(batch: Batch, script: Runnable): Promise<void> {
    const traffic = this.#traffic;
    const row = new EditableRow(batch, this.#output);
    const kept = new Uint8Array(batch.length);
    for (; row.index < batch.length && !traffic.isStopping; row.index++) {
      traffic.read++;
      try {
        this.#binding.load(row);
        const pending = script();
        if (pending) await pending;
        if (this.#continues()) kept[row.index] = this.#keep(row);
      } catch (error) {
        const explained = this.#program.explain(error);
        if (explained.code === 'Unsupported') throw explained;
        this.#step.reject(batch, row.index, explained, { code: 'SCR-001' });
      }
      if (traffic.isFull) await traffic.flush();
    }
    if (this.#writesRowByRow) return;
    const all = withPackedTexts(row.toBatch());
    await this.#step.output.send(kept.includes(0) ? all.filter((index) => kept[index] === 1) : all);
  }

  #continues(): boolean {
    if (this.#status === undefined) {
      const status = this.#program.variable(STATUS);
      this.#status = this.#declaresStatus || status.get() !== undefined ? status : null;
    }
    const status = this.#status === null ? 0 : Math.trunc(Number(this.#status.get())) || 0;
    if (status === STATUSES.ERROR_TRANSFORMATION) this.#traffic.errors++;
    if (status < 0) this.#traffic.isStopping = true;
    return status === STATUSES.CONTINUE_TRANSFORMATION;
  }

  #keep(row: EditableRow): 1 {
    this.#binding.store?.(row);
    this.#storeResults(row);
    if (!this.#writesRowByRow) this.#traffic.written++;
    else
      this.#traffic.write(this.#traffic.outputMeta!, ({ fields }) =>
        fields.map((_, index) => row.get(index)),
      );
    return 1;
  }
}
