import { failed } from '../../errors.js';
import { fieldSetting } from '../../kettle/field-setting.js';
import {
  expanded,
  flag,
  group,
  integer,
  list,
  noEffect,
  refused,
  text,
  type Settings,
} from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { editBatch, type RowEditor } from '../../transformation/edit-rows.js';
import { findCharset } from '../../values/charsets.js';
import { createField } from '../../values/types.js';
import { compilePart } from './concat-part.js';

const FILE_TAGS = [
  ...['name', 'is_command', 'servlet_output', 'do_not_open_new_file_init', 'extention', 'append'],
  ...['split', 'haspartno', 'add_date', 'add_time', 'SpecifyFormat', 'date_time_format'],
  ...['add_to_result_filenames', 'splitevery', 'zipped'],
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
  extraRows: refused(['header', 'footer', 'endedLine']),
  // The step inherits these from TextFileOutput, and writes no file.
  unused: noEffect(
    'format',
    'compression',
    'fileNameInField',
    'fileNameField',
    'create_parent_folder',
    ...FILE_TAGS,
  ),
};

type Concatenation = Settings<typeof settings>;

export default defineStep({
  ids: ['ConcatFields'],
  summary: 'Joins fields into one String, as a line of a text file would.',
  settings,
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
  },
});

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
