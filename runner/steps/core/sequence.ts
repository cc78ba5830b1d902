import { failed } from '../../errors.js';
import { expanded, flag, group, noEffect, refused, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { createDefaultField } from '../../values/defaults.js';
import { Counter } from './counter.js';

function counterKey({ counterName, field }: { counterName: string; field: string }): string {
  return `counter ${counterName || field}`;
}

export default defineStep({
  ids: ['Sequence'],
  summary: 'Adds a field that counts. Steps with one counter name, or field name, share a count.',
  settings: {
    field: text('valuename'),
    usesCounter: flag('use_counter'),
    counterName: text('counter_name'),
    counter: group({
      start: expanded('start_at'),
      increment: expanded('increment_by'),
      maximum: expanded('max_value'),
    }),
    database: refused('use_database'),
    unused: noEffect('connection', 'schema', 'seqname'),
  },
  affinity: ({ settings }) => [counterKey(settings)],
  fields: ({ settings, input, name: origin }) =>
    input.append([createDefaultField(settings.field, 'Integer', { origin })]),
  initialise({ settings, run }) {
    if (!settings.usesCounter) throw failed('it uses neither a counter nor a database');
    const own = new Counter(settings.counter);
    const counter = run.shared(counterKey(settings), () => own);
    if (!counter.countsLike(own)) {
      throw failed(`another step uses the ${counterKey(settings)} with other settings`);
    }
    return counter;
  },
  async run(step, counter) {
    const layout = await step.outputLayout();
    for await (const batch of step.input) {
      await step.output.send(batch.extend(layout, [counter.take(batch.length)]));
    }
  },
});
