import { failed } from '../../errors.js';
import { expanded, expandedInteger, flag, text } from '../../kettle/settings.js';
import type { Row } from '../../rows/batch.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileConversion } from '../../values/conversion.js';
import { createDefaultField } from '../../values/defaults.js';
import { repeatRows } from './row-repeater.js';

export default defineStep({
  ids: ['CloneRow'],
  summary: 'Writes each row, and then a number of copies of it.',
  departures: ['A null count makes no copies.'],
  settings: {
    count: expandedInteger('nrclones', 0),
    countIsInField: flag('nrcloneinfield'),
    countField: text('nrclonefield'),
    addsFlag: flag('addcloneflag'),
    flagField: expanded('cloneflagfield'),
    addsNumber: flag('addclonenum'),
    numberField: expanded('clonenumfield'),
  },
  fields({ settings: { addsFlag, flagField, addsNumber, numberField }, input, name: origin }) {
    const added = [
      ...(addsFlag ? [createDefaultField(flagField, 'Boolean', { origin })] : []),
      ...(addsNumber ? [createDefaultField(numberField, 'Integer', { origin })] : []),
    ];
    if (added.some(({ name }) => name === '')) throw failed('a new field has no name');
    return input.append(added);
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { count, countIsInField, countField, addsFlag } = step.settings;
    const output = await step.outputLayout();
    const input = await step.input.layout();
    const index = countIsInField ? input.require(countField) : -1;
    const countOf = countIsInField && compileConversion(input.fields[index], 'Integer');
    function* marks(clones: number): Iterable<Row> {
      for (let number = 0; number <= Math.max(0, clones); number++) {
        yield addsFlag ? [number > 0, number] : [number];
      }
    }
    for await (const batch of step.input) {
      await repeatRows(step, batch, output, (row) =>
        marks(countOf ? Number(countOf(batch.columns[index].get(row))) : count),
      );
    }
  },
});
