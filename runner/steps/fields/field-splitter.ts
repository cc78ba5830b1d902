import { expanded, flag, group, list, text, type Settings } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { editBatch, type RowEditor } from '../../transformation/edit-rows.js';
import { compileCellParser } from '../../values/cell-parser.js';
import { compileFormatter } from '../../values/conversion.js';
import { valueDefaults } from '../../values/defaults.js';
import { parsedField } from './parsed-field.js';
import { requireString } from './string-rules.js';

const settings = {
  source: text('splitfield'),
  delimiter: expanded('delimiter'),
  enclosure: expanded('enclosure'),
  parts: list('fields/field', group({ ...parsedField, id: text('id'), removesId: flag('idrem') })),
};

type Splitting = Settings<typeof settings>;

export default defineStep({
  ids: ['FieldSplitter'],
  summary: 'Replaces a String by the fields into which a delimiter splits it.',
  departures: [
    'Text after an enclosure that is never closed is the last part, where Kettle drops it.',
    'With ids, a null gives nulls, where Kettle fails.',
  ],
  settings,
  fields({ settings: { source, parts }, input, name: origin }) {
    const index = requireString(input, source);
    if (parts.length === 0) return input;
    const others = new Layout(input.fields.toSpliced(index, 1));
    const added = others.append(parts.map(({ field }) => ({ ...field, origin }))).fields;
    return new Layout(input.fields.toSpliced(index, 1, ...added.slice(others.size)));
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { source, parts } = step.settings;
    const output = await step.outputLayout();
    const input = await step.input.layout();
    const index = input.require(source);
    const extended = input.append(parts.map(({ field }) => field));
    const strips = step.variables.get('KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE')?.toLowerCase();
    const edit = compileEditor(step.settings, input, strips === 'true');
    for await (const batch of step.input) {
      const added = editBatch(step, batch, extended, edit).columns.slice(input.size);
      const columns = batch.columns.toSpliced(index, added.length > 0 ? 1 : 0, ...added);
      await step.output.send(new Batch(output, columns, batch.length));
    }
  },
});

function split(value: string, { delimiter, enclosure }: Splitting): string[] {
  const pieces = delimiter === '' ? [value] : value.split(delimiter);
  while (value !== '' && pieces.at(-1) === '') pieces.pop();
  if (enclosure === '' || !value.includes(enclosure)) return pieces;
  const parts: string[] = [];
  let isOpen = false;
  for (const piece of pieces) {
    parts.push(isOpen ? parts.pop() + delimiter + piece : piece);
    if (piece.split(enclosure).length % 2 === 0) isOpen = !isOpen;
  }
  return parts;
}

function stripEnclosure(part: string, enclosure: string): string {
  const pieces = part.split(enclosure);
  if (enclosure === '' || pieces.length < 3) return part;
  return pieces[0] + pieces.slice(1, -1).join(enclosure) + pieces.at(-1);
}

function compileEditor(splitting: Splitting, input: Layout, strips: boolean): RowEditor {
  const { source, parts, enclosure } = splitting;
  const index = input.require(source);
  const textOf = compileFormatter(input.fields[index]);
  const usesIds = Boolean(parts.at(0)?.id);
  const keepsEmpty = valueDefaults().emptyDiffersFromNull;
  const readers = parts.map((part, position) => {
    const parse = compileCellParser(part.field, part);
    const skipped = part.removesId ? part.id.length : 0;
    return (pieces: string[]) => {
      const piece = usesIds
        ? pieces.find((one) => one.startsWith(part.id))?.slice(skipped)
        : pieces.at(position);
      return parse((keepsEmpty ? piece : piece || null) ?? null);
    };
  });
  return (row) => {
    const value = textOf(row.get(index));
    const found = value === null ? [] : split(value, splitting);
    const pieces = strips ? found.map((piece) => stripEnclosure(piece, enclosure)) : found;
    readers.forEach((read, position) => row.set(input.size + position, read(pieces)));
  };
}
