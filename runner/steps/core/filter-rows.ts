import { compileCondition, conditionFields, conditionSetting } from '../../kettle/condition.js';
import { text } from '../../kettle/settings.js';
import { sameName } from '../../kettle/transformation.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';

export default defineStep({
  ids: ['FilterRows'],
  summary: 'Keeps the rows that meet a condition, or sends them one way and the rest another.',
  departures: ['CONTAINS and STARTS WITH are false for a null on the right, where Kettle fails.'],
  settings: {
    whenTrue: text('send_true_to'),
    whenFalse: text('send_false_to'),
    condition: conditionSetting(),
  },
  targets: ({ whenTrue, whenFalse }) => [whenTrue, whenFalse],
  fields({ settings, input }) {
    // A descending field would turn every comparison round.
    const used = conditionFields(settings.condition).map((name) => input.require(name));
    if (!used.some((index) => input.fields[index].descending)) return input;
    return new Layout(
      input.fields.map((field, i) => (used.includes(i) ? { ...field, descending: false } : field)),
    );
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const layout = await step.outputLayout();
    const bind = compileCondition(step.settings.condition, layout);
    // Kettle forgets a target that names no step of the file.
    const { steps } = step.run.transformation;
    const destinations = [step.settings.whenFalse, step.settings.whenTrue].map((target) =>
      steps.some(({ name }) => sameName(name, target)) ? [target] : [],
    );
    const targets = destinations.flat();
    for await (const arrived of step.input) {
      const holds = bind(arrived);
      const choices = new Uint8Array(arrived.length);
      let row = 0;
      try {
        for (; row < choices.length; row++) choices[row] = holds(row) ? 1 : 0;
      } catch (error) {
        step.reject(arrived, row, error);
      }
      const batch = arrived.extend(layout, []);
      if (targets.length > 0) await step.output.route(batch, destinations, choices);
      else await step.output.send(batch.filter((index) => choices[index] === 1));
    }
  },
});
