import { choice, group, list, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { createDefaultField } from '../../values/defaults.js';
import { appendGenerated, forEachBatch } from '../core/generated-fields.js';
import { FACTS, type Fact } from './system-info/facts.js';

const NOTHING: Fact = { type: 'None', read: () => null };

export default defineStep({
  ids: ['SystemInfo'],
  summary:
    'Adds the time, arguments and facts about the run to every row, or writes one row of them.',
  limits: [
    'The variable system date is read once for each batch of rows.',
    "Memory and processor figures are those of Node's process.",
    "The build date, the swap sizes and the previous result's log text are null.",
  ],
  settings: {
    lines: list(
      'fields/field',
      group({ name: text('name'), fact: choice('type', FACTS, NOTHING) }),
    ),
  },
  fields: ({ settings, input, name: origin }) =>
    input.append(
      settings.lines.map(({ name, fact: { type } }) =>
        createDefaultField(name, type, {
          origin,
          ...(type === 'Integer' && { length: 10, precision: 0 }),
        }),
      ),
    ),
  run: (step) =>
    appendGenerated(
      step,
      step.settings.lines.map(({ fact }) => forEachBatch(() => fact.read(step))),
    ),
});
