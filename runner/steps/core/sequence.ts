import { failed } from '../../errors.js';
import { expanded, flag, group, text } from '../../kettle/settings.js';
import type { Column } from '../../rows/column.js';
import { defineStep } from '../../transformation/declaration.js';
import { createDefaultField } from '../../values/defaults.js';
import { transactionAffinity } from '../database/common/affinity.js';
import { Counter } from './counter.js';

function counterKey({ counterName, field }: { counterName: string; field: string }): string {
  return `counter ${counterName || field}`;
}

function isFromDatabase(settings: { usesCounter: boolean; usesDatabase: boolean }): boolean {
  return settings.usesDatabase && !settings.usesCounter;
}

const databaseForm = () => import('../database/sequence.js');

export default defineStep({
  ids: ['Sequence'],
  summary:
    'Adds a field that counts, or draws on a database sequence. Steps with one counter name, or field name, share a count.',
  settings: {
    field: text('valuename'),
    usesCounter: flag('use_counter'),
    counterName: text('counter_name'),
    counter: group({
      start: expanded('start_at'),
      increment: expanded('increment_by'),
      maximum: expanded('max_value'),
    }),
    usesDatabase: flag('use_database'),
    connection: text('connection'),
    schema: expanded('schema'),
    sequence: expanded('seqname'),
  },
  connections: (settings) => (isFromDatabase(settings) ? [settings.connection] : []),
  async validate(context) {
    if (isFromDatabase(context.settings)) (await databaseForm()).validate(context);
  },
  affinity: (context) =>
    isFromDatabase(context.settings)
      ? transactionAffinity(context)
      : [counterKey(context.settings)],
  fields: ({ settings, input, name: origin }) =>
    input.append([createDefaultField(settings.field, 'Integer', { origin })]),
  async initialise(step): Promise<{ take(count: number): Column | Promise<Column> }> {
    const { settings, run } = step;
    if (isFromDatabase(settings)) return (await databaseForm()).openSequence(step);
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
      await step.output.send(batch.extend(layout, [await counter.take(batch.length)]));
    }
  },
});
