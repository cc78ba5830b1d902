import { expanded, flag, group, integer, list, text } from '../../kettle/settings.js';
import { sameName } from '../../kettle/transformation.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { createField } from '../../values/types.js';
import { requireAwaitable } from '../flow/awaitable.js';
import { counterField } from './counter-field.js';

const fieldNames = group({
  step: expanded('stepnamefield'),
  type: expanded('stepidfield'),
  input: expanded('steplinesinputfield'),
  output: expanded('steplinesoutputfield'),
  read: expanded('steplinesreadfield'),
  updated: expanded('steplinesupdatedfield'),
  written: expanded('steplineswrittentfield'),
  rejected: expanded('steplineserrorsfield'),
  milliseconds: expanded('stepsecondsfield'),
});
type FieldNames = ReturnType<typeof fieldNames.read>;

function wantedFigures(names: FieldNames): (keyof FieldNames)[] {
  return (Object.keys(names) as (keyof FieldNames)[]).filter((figure) => names[figure] !== '');
}

export default defineStep({
  ids: ['StepsMetrics'],
  summary: 'Writes a row of line counts for each of some steps, once it is done.',
  limits: ['As in Kettle, the duration is in milliseconds.'],
  settings: {
    watched: list(
      'steps/step',
      group({ name: text('name'), copy: integer('copyNr', 0), isRequired: flag('stepRequired') }),
    ),
    fieldNames,
  },
  waitsFor: ({ watched }) => watched.map(({ name }) => name),
  fields({ settings: { fieldNames: names }, name: origin }) {
    const fieldOf = (figure: keyof FieldNames) =>
      figure === 'step' || figure === 'type'
        ? createField(names[figure], 'String', { origin })
        : counterField(names[figure], origin);
    return Layout.EMPTY.append(wantedFigures(names).map(fieldOf));
  },
  async run(step) {
    const { watched, fieldNames: names } = step.settings;
    requireAwaitable(step, watched);
    const rows = [];
    for (const { name, copy, isRequired } of watched) {
      const metrics = step.run.metricsOf(name).find((one) => one.copy === copy);
      if (metrics || isRequired) await step.waitFor(name, copy);
      if (!metrics) continue;
      const { type } = step.run.transformation.steps.find((one) => sameName(one.name, name))!;
      const figures = { ...metrics, type, milliseconds: Math.round(metrics.seconds * 1000) };
      rows.push(wantedFigures(names).map((figure) => figures[figure]));
    }
    step.metrics.read += rows.length;
    await step.output.send(Batch.fromRows(await step.outputLayout(), rows));
  },
});
