import { failed } from '../../errors.js';
import { expanded, text } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import { textOf } from '../../scripting/java/values.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { quote } from '../../values/text.js';
import {
  checkJavaExpression,
  compileForRows,
  JAVA_DEPARTURES,
  JAVA_LIMITS,
} from './java-expression.js';
import { hostOf } from './java-step.js';

const sourceOf = (condition: string) => ({ name: 'the condition', text: condition });

export default defineStep({
  ids: ['JavaFilter'],
  summary: 'Keeps the rows that meet a Java condition, or sends rows to one of two steps by it.',
  limits: JAVA_LIMITS,
  departures: JAVA_DEPARTURES,
  settings: {
    condition: expanded('condition'),
    whenTrue: text('send_true_to'),
    whenFalse: text('send_false_to'),
  },
  validate: ({ settings, variables, options }) =>
    checkJavaExpression(sourceOf(settings.condition), { variables, options }),
  targets: ({ whenTrue, whenFalse }) => [whenTrue, whenFalse],
  fields: sameFields,
  initialise({ settings: { whenTrue, whenFalse } }) {
    if ((whenTrue === '') !== (whenFalse === ''))
      throw failed('it needs both target steps, or neither');
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { condition, whenTrue, whenFalse } = step.settings;
    const evaluate = compileForRows(sourceOf(condition), hostOf(step), await step.input.layout());
    for await (const batch of step.input) {
      const choices = choicesFor(step, batch, evaluate);
      if (whenTrue === '') await step.output.send(batch.filter((row) => choices[row] === 1));
      else await step.output.route(batch, [[whenFalse], [whenTrue]], choices);
    }
  },
});

/** 1 for each row that meets the condition, and 0 for each that does not. */
function choicesFor(
  step: Step,
  batch: Batch,
  evaluate: ReturnType<typeof compileForRows>,
): Int8Array {
  return new Int8Array(batch.length).map((_, row) => {
    try {
      const verdict = evaluate((field) => batch.columns[field].get(row));
      if (typeof verdict === 'boolean') return Number(verdict);
      throw failed(`the condition gave ${quote(textOf(verdict))}, which is not a boolean`);
    } catch (error) {
      step.reject(batch, row, error);
      return -1;
    }
  });
}
