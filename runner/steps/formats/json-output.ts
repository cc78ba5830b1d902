import { failed } from '../../errors.js';
import { resolveFile } from '../../files/resolve.js';
import { createTextEncoder } from '../../files/utf8-stream.js';
import {
  choice,
  expanded,
  expandedInteger,
  flag,
  group,
  list,
  refused,
  text,
  type Settings,
} from '../../kettle/settings.js';
import type { Row } from '../../rows/batch.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { findCharset } from '../../values/charsets.js';
import { addedField } from '../files/file-details.js';
import { OutputFile } from '../files/output-file.js';
import { buildOutputName, outputAffinity, outputNameSetting } from '../files/output-name.js';
import { quoteJson } from './json/json-value.js';
import { compileRowWriter } from './json/row-writer.js';

const SETTINGS = {
  operation: choice('operation_type', ['outputvalue', 'writetofile', 'both'], 'outputvalue'),
  resultField: expanded('outputValue'),
  blockName: expanded('jsonBloc'),
  blockRows: expandedInteger('nrRowsInBloc', 0),
  /** Kettle numbers its files unless the setting is a number below 1. */
  splitsEvery: expandedInteger('nrRowsInBloc', 1),
  writesFieldsApart: flag('compatibility_mode'),
  members: list('fields/field', group({ field: text('name'), name: expanded('element') })),
  naming: outputNameSetting({ usesMask: [], mask: [] }),
  encoding: expanded('encoding'),
  append: flag('file/append'),
  createFolder: flag('file/create_parent_folder'),
  opensLate: flag('file/DoNotOpenNewFileInit'),
  addToResult: flag(['addtoresult', 'AddToResult']),
  servlet: refused('file/servlet_output'),
};

type JsonStep = Step<Settings<typeof SETTINGS>>;

export default defineStep({
  ids: ['JsonOutput'],
  summary: 'Writes blocks of rows as JSON, to a field or to files.',
  settings: SETTINGS,
  writes: true,
  affinity: ({ settings }) =>
    settings.operation === 'outputvalue' ? [] : outputAffinity(settings.naming),
  fields: ({ settings, input, name }) =>
    settings.operation === 'writetofile'
      ? input
      : input.append([addedField(settings.resultField, 'String', name)]),
  async initialise(step) {
    const { operation, resultField, opensLate } = step.settings;
    if (operation !== 'writetofile' && resultField === '') throw failed('no output field is set');
    if (operation === 'outputvalue') return undefined;
    const files = new BlockFiles(step);
    if (!opensLate) await files.write('');
    return files;
  },
  async run(step, files) {
    if (await step.input.hasRows()) await writeBlocks(step, files);
    await files?.finish();
  },
});

async function writeBlocks(step: JsonStep, files: BlockFiles | undefined): Promise<void> {
  const { operation, blockName, blockRows, members, writesFieldsApart } = step.settings;
  const write = compileRowWriter(await step.input.layout(), members, writesFieldsApart);
  const layout = await step.outputLayout();
  const values = operation === 'writetofile' ? undefined : step.output.rows(layout);
  const opening = `{${quoteJson(blockName)}:[`;
  let [block, count] = ['', 0];
  const endBlock = (leading: () => Row) => {
    const whole = `${block}]}`;
    [block, count] = ['', 0];
    values?.add([...leading(), whole]);
    if (values) step.metrics.output++;
    return files?.write(whole).then(() => files.finish());
  };
  for await (const batch of step.input) {
    for (let row = 0; row < batch.length; row++) {
      block += (count++ === 0 ? opening : ',') + write(batch, row);
      const writing = count === blockRows && endBlock(() => batch.row(row));
      if (writing) await writing;
    }
    if (values) continue;
    // No field needs the whole block, so it goes to the file piece by piece.
    if (block !== '') await files?.write(block);
    block = '';
    step.metrics.output += batch.length;
    await step.output.send(batch);
  }
  if (count > 0) await endBlock(() => layout.fields.slice(1).map(() => null));
}

/** A file for each block. */
class BlockFiles {
  readonly #step: JsonStep;
  #open?: { output: OutputFile; encode: (text: string) => Buffer };
  #count = 0;

  constructor(step: JsonStep) {
    this.#step = step;
  }

  async write(text: string): Promise<void> {
    const { output, encode } = (this.#open ??= await this.#openNext());
    await output.write(encode(text));
  }

  async finish(): Promise<void> {
    await this.#open?.output.finish();
    this.#open = undefined;
  }

  async #openNext() {
    const { naming, splitsEvery, encoding, append, createFolder, addToResult } =
      this.#step.settings;
    const name = buildOutputName(this.#step, naming, splitsEvery > 0 ? this.#count++ : undefined);
    const file = resolveFile(name, this.#step.run.options);
    const encode = createTextEncoder(findCharset(encoding));
    const output = await OutputFile.open(this.#step, file, { append, createFolder, addToResult });
    return { output, encode };
  }
}
