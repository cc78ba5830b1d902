import { list, noEffect, text } from '../../kettle/settings.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { compileExactKey } from './keys/exact-key.js';
import { compileRejection, duplicatesSetting } from './duplicates.js';
import { KeyFields } from './keys/key-fields.js';
import { KeyIndex } from './keys/key-index.js';

export default defineStep({
  ids: ['UniqueRowsByHashSet'],
  summary: 'Keeps the first row of each key, with no need for sorted input.',
  limits: ['It holds every distinct key in memory, up to 16 million.'],
  departures: [
    'It always compares values. Kettle can drop a row whose hash code is that of another.',
  ],
  settings: {
    keys: list('fields/field', text('name')),
    duplicates: duplicatesSetting,
    tuning: noEffect('store_values'),
  },
  errorHop: true,
  needsAllRows: true,
  fields: sameFields,
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { keys } = step.settings;
    const key = KeyFields.namedOrAll(await step.input.layout(), keys);
    const index = new KeyIndex(key.fields, compileExactKey);
    const reject = compileRejection(step, keys, 'UNRH001') ?? (() => step.metrics.rejected++);
    let distinct = 0;
    for await (const batch of step.input) {
      const ids = index.add(key.columnsOf(batch), batch.length);
      const firsts = [];
      for (let row = 0; row < ids.length; row++) {
        if (ids[row] === distinct + firsts.length) firsts.push(row);
        else reject(batch, row);
      }
      distinct += firsts.length;
      await step.output.send(batch.take(firsts));
    }
  },
});
