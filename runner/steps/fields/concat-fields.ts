import { failed, unsupported } from '../../errors.js';
import { fieldSetting } from '../../kettle/field-setting.js';
import {
  expanded,
  expandedInteger,
  flag,
  group,
  integer,
  list,
  noEffect,
  text,
  type Settings,
} from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { editBatch, type RowEditor } from '../../transformation/edit-rows.js';
import { findCharset } from '../../values/charsets.js';
import { createField } from '../../values/types.js';
import { compilePart, titleOf } from './concat-part.js';

const FILE_TAGS = [
  ...['name', 'is_command', 'servlet_output', 'do_not_open_new_file_init', 'extention'],
  ...['split', 'haspartno', 'add_date', 'add_time', 'SpecifyFormat', 'date_time_format'],
  ...['add_to_result_filenames', 'zipped'],
].map((tag) => `file/${tag}`);

const settings = {
  target: text('ConcatFields/targetFieldName'),
  length: integer('ConcatFields/targetFieldLength', 0),
  removesSources: flag('ConcatFields/removeSelectedFields'),
  separator: expanded('separator'),
  enclosure: expanded('enclosure'),
  alwaysEncloses: flag('enclosure_forced'),
  neverEncloses: flag('enclosure_fix_disabled', true),
  padded: flag('file/pad'),
  isFast: flag('file/fast_dump'),
  encoding: text('encoding'),
  sources: list('fields/field', group({ formats: fieldSetting(), nullText: text('nullif') })),
  hasHeader: flag('header'),
  hasFooter: flag('footer'),
  lastLine: expanded('endedLine'),
  appends: flag('file/append'),
  namesFileByField: flag('fileNameInField'),
  splitEvery: expandedInteger('file/splitevery', 0),
  // The step inherits these from TextFileOutput, and writes no file.
  unused: noEffect('format', 'compression', 'fileNameField', 'create_parent_folder', ...FILE_TAGS),
};

type Concatenation = Settings<typeof settings>;

export default defineStep({
  ids: ['ConcatFields'],
  summary: 'Joins fields into one String, as a line of a text file would.',
  limits: ['A header or footer cannot be repeated with "split every".'],
  settings,
  validate({ settings: { hasHeader, hasFooter, splitEvery } }) {
    if (splitEvery > 0 && (hasHeader || hasFooter)) {
      throw unsupported('the setting <splitevery> is not supported with a header or footer');
    }
  },
  fields({ settings, input, name: origin }) {
    const { target, length } = settings;
    if (target === '') throw failed('it names no target field');
    const kept = input.pick(keptIndices(settings, input));
    return kept.append([createField(target, 'String', { length: length || -1, origin })]);
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const output = await step.outputLayout();
    const input = await step.input.layout();
    const extended = new Layout([...input.fields, output.fields.at(-1)!]);
    const kept = [...keptIndices(step.settings, input), input.size];
    const edit = compileEditor(step.settings, input);
    const { hasHeader, hasFooter, lastLine, appends, namesFileByField } = step.settings;
    const nulls = output.fields.slice(0, -1).map(() => null);
    const sendLine = (line: string) => step.output.send(Batch.fromRows(output, [[...nulls, line]]));
    if (hasHeader && !appends && !namesFileByField) await sendLine(titles(step.settings, output));
    for await (const batch of step.input) {
      const { columns, length } = editBatch(step, batch, extended, edit);
      await step.output.send(
        new Batch(
          output,
          kept.map((index) => columns[index]),
          length,
        ),
      );
    }
    if (hasFooter) await sendLine(titles(step.settings, output));
    if (lastLine.trim() !== '') await sendLine(lastLine);
  },
});

/** With no field listed, Kettle names those of the output, the target among them. */
function titles(concatenation: Concatenation, output: Layout): string {
  const { sources, separator } = concatenation;
  const names = sources.length > 0 ? sources.map(({ formats }) => formats.name) : output.names;
  const isString = (name: string) => output.fields[output.indexOf(name)]?.type === 'String';
  return names.map((name) => titleOf(name, isString(name), concatenation)).join(separator);
}

/** With no field listed, all are joined. */
function sourceIndices({ sources }: Concatenation, input: Layout): number[] {
  if (sources.length === 0) return [...input.fields.keys()];
  return sources.map(({ formats }) => input.require(formats.name));
}

function keptIndices(concatenation: Concatenation, input: Layout): number[] {
  const removed = concatenation.removesSources ? sourceIndices(concatenation, input) : [];
  return [...input.fields.keys()].filter((index) => !removed.includes(index));
}

function compileEditor(concatenation: Concatenation, input: Layout): RowEditor {
  const { sources, separator, isFast, encoding } = concatenation;
  const indices = sourceIndices(concatenation, input);
  const parts = indices.map((index, at) =>
    compilePart(input.fields[index], sources.at(at), concatenation),
  );
  const { isUtf8, encode, decode } = findCharset(encoding);
  return (row) => {
    const line = indices.map((index, at) => parts[at](row.get(index))).join(separator);
    // The line passes through its encoding, which may lack some characters.
    row.set(input.size, isFast ? line : (isUtf8 ? line : decode(encode(line))) || null);
  };
}
