import { group, list, text } from '../../kettle/settings.js';
import { Batch, BATCH_ROWS } from '../../rows/batch.js';
import { ConstantColumn } from '../../rows/column.js';
import { conform } from '../../rows/conform.js';
import { RowGatherer } from '../../rows/gather.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { createField } from '../../values/types.js';
import { doubtsAbout } from '../files/doubts.js';
import { positionsWithout } from './summary-rows.js';

const line = group({ source: text('name'), type: text('value'), target: text('norm') });
type Line = ReturnType<typeof line.read>;

export default defineStep({
  ids: ['Normaliser'],
  summary: 'Turns sets of fields into rows, one for each type value.',
  limits: [
    'As in Kettle, the lines of a type fill the new fields in order, whatever they name. Where that matters it warns, and fails under --strict.',
  ],
  departures: [
    'Where that order would put a value in a field of another type, or in none, each value goes to the field that its line names.',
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
    const kept = positionsWithout(input, sourcesOf(lines, input));
    const views = types.map((type) =>
      compileView(type, kept, sourcesOfType(step, type, input), input, output),
    );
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

/** The position of the input field that fills each new field, if one does. */
type Sources = (number | undefined)[];

function sourcesOfType(step: Step<{ lines: Line[] }>, type: string, input: Layout): Sources {
  const targets = firstOfEachTarget(step.settings.lines);
  const own = step.settings.lines.filter((one) => one.type === type);
  const positionOf = (line?: Line) => line && input.require(line.source);
  const byName = targets.map(({ target }) => positionOf(own.find((one) => one.target === target)));
  const byOrder = targets.map((_, index) => positionOf(own.at(index)));
  const fits = ({ source }: Line, index: number) =>
    index < targets.length && input.field(source).type === input.field(targets[index].source).type;
  if (!own.every(fits) || byName.every((source, index) => source === byOrder[index])) return byName;
  const doubt = doubtsAbout(step, step.run.transformation.file);
  doubt(
    `the lines of the type "${type}" fill the new fields in order, and not those that they name`,
  );
  return byOrder;
}

/** Gives the output rows of one type value, one for each row of a batch. */
function compileView(
  type: string,
  kept: number[],
  sources: Sources,
  input: Layout,
  output: Layout,
) {
  const fieldOf = (source: number | undefined) =>
    source === undefined ? createField('', 'None') : input.fields[source];
  const layout = new Layout([...output.fields.slice(0, kept.length + 1), ...sources.map(fieldOf)]);
  return ({ columns, length }: Batch): Batch => {
    const values = sources.map((i) =>
      i === undefined ? new ConstantColumn(null, length) : columns[i],
    );
    const all = [...kept.map((i) => columns[i]), new ConstantColumn(type, length), ...values];
    return conform(new Batch(layout, all, length), output);
  };
}
