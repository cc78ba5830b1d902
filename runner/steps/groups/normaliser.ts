import { group, list, text } from '../../kettle/settings.js';
import { Batch, BATCH_ROWS } from '../../rows/batch.js';
import { ConstantColumn } from '../../rows/column.js';
import { conform } from '../../rows/conform.js';
import { RowGatherer } from '../../rows/gather.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { createField } from '../../values/types.js';
import { positionsWithout } from './summary-rows.js';

const line = group({ source: text('name'), type: text('value'), target: text('norm') });
type Line = ReturnType<typeof line.read>;

export default defineStep({
  ids: ['Normaliser'],
  summary: 'Turns sets of fields into rows, one for each type value.',
  departures: [
    'Each value goes to the new field that its line names. Kettle fills the new fields in the order of the lines, whatever they name.',
  ],
  settings: { typeField: text('typefield'), lines: list('fields/field', line) },
  fields({ settings: { typeField, lines }, input, name: origin }) {
    const length = Math.max(0, ...lines.map(({ type }) => type.length));
    const added = firstOfEachTarget(lines).map(({ source, target }) => ({
      ...input.field(source),
      name: target,
      origin,
    }));
    // Names clash even with fields that are then removed.
    const all = input.append([createField(typeField, 'String', { length, origin }), ...added]);
    return all.pick(positionsWithout(all, sourcesOf(lines, input)));
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { lines } = step.settings;
    const [input, output] = [await step.input.layout(), await step.outputLayout()];
    const types = [...new Set(lines.map(({ type }) => type))];
    const views = types.map((type) => compileView(type, lines, input, output));
    const gatherer = new RowGatherer(output);
    for await (const batch of step.input) {
      const parts = views.map((view) => view(batch));
      for (let row = 0; row < batch.length; row++) {
        for (const part of parts) gatherer.add(part, row);
        if (gatherer.length >= BATCH_ROWS) await step.output.send(gatherer.drain());
      }
      await step.output.send(gatherer.drain());
    }
  },
});

function firstOfEachTarget(lines: Line[]): Line[] {
  return lines.filter((one, i) => lines.findIndex(({ target }) => target === one.target) === i);
}

function sourcesOf(lines: Line[], input: Layout): number[] {
  return lines.map(({ source }) => input.require(source));
}

/** Gives the output rows of one type value, one for each row of a batch. */
function compileView(type: string, lines: Line[], input: Layout, output: Layout) {
  const kept = positionsWithout(input, sourcesOf(lines, input));
  const own = lines.filter((one) => one.type === type);
  const sources = firstOfEachTarget(lines).map(({ target }) => {
    const source = own.find((one) => one.target === target)?.source;
    return source === undefined ? undefined : input.require(source);
  });
  const fieldOf = (source: number | undefined) =>
    source === undefined ? createField('', 'None') : input.fields[source];
  const layout = new Layout([...output.fields.slice(0, kept.length + 1), ...sources.map(fieldOf)]);
  return ({ columns, length }: Batch): Batch => {
    const values = sources.map((i) => (i === undefined ? new ConstantColumn(null, length) : columns[i]));
    const all = [...kept.map((i) => columns[i]), new ConstantColumn(type, length), ...values];
    return conform(new Batch(layout, all, length), output);
  };
}
