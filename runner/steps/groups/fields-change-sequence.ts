import { expandedInteger, list, text } from '../../kettle/settings.js';
import { ValueColumn } from '../../rows/column.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileGroupStarts } from './keys/group-starts.js';
import { KeyFields } from './keys/key-fields.js';
import { counterField } from './counter-field.js';

export default defineStep({
  ids: ['FieldsChangeSequence'],
  summary: 'Numbers rows, and starts again whenever one of some fields changes.',
  settings: {
    start: expandedInteger('start', 1),
    increment: expandedInteger('increment', 1),
    resultField: text('resultfieldName'),
    keys: list('fields/field', text('name')),
  },
  errorHop: true,
  needsAllRows: true,
  fields: ({ settings: { resultField }, input, name }) =>
    input.append(resultField ? [counterField(resultField, name)] : []),
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { start, increment, resultField, keys } = step.settings;
    const output = await step.outputLayout();
    const startsOf = compileGroupStarts(KeyFields.namedOrAll(await step.input.layout(), keys));
    let number = start;
    for await (const batch of step.input) {
      const numbers = Array.from(startsOf(batch), (isStart) => {
        return (number = isStart ? start : number + increment);
      });
      await step.output.send(
        resultField ? batch.extend(output, [new ValueColumn(numbers)]) : batch,
      );
    }
  },
});
