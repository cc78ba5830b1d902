import { failed } from '../../errors.js';
import { fromJava, typeOfJava } from '../../scripting/java/cells.js';
import { textOf } from '../../scripting/java/values.js';
import { defineStep } from '../../transformation/declaration.js';
import { editRows } from '../../transformation/edit-rows.js';
import { quote } from '../../values/text.js';
import type { ValueType } from '../../values/types.js';
import {
  calculatedFields,
  calculationsSetting,
  compileCalculations,
  type Calculation,
} from './calculations.js';
import {
  checkJavaExpression,
  compileForRows,
  JAVA_DEPARTURES,
  JAVA_LIMITS,
} from './java-expression.js';
import { hostOf } from './java-step.js';

const sourceOf = ({ name, source }: Calculation) => ({
  name: `the expression for "${name}"`,
  text: source,
});

export default defineStep({
  ids: ['Janino'],
  summary: 'Calculates fields with Java expressions.',
  limits: JAVA_LIMITS,
  departures: [...JAVA_DEPARTURES, 'An int is taken for a Number field.'],
  settings: { calculations: calculationsSetting },
  errorHop: true,
  validate({ settings, variables, options }) {
    for (const one of settings.calculations)
      checkJavaExpression(sourceOf(one), { variables, options });
  },
  fields: ({ settings, input, name }) => calculatedFields(settings.calculations, input, name),
  run: (step) =>
    editRows(
      step,
      (input, output) =>
        compileCalculations(step.settings.calculations, [input, output], (calculation, target) => {
          const evaluate = compileForRows(sourceOf(calculation), hostOf(step), output);
          return (row) =>
            fromJava(
              checked(
                evaluate((field) => row.get(field)),
                calculation.type,
              ),
              target,
            );
        }),
      'UJE001',
    ),
});

function checked(result: unknown, type: ValueType): unknown {
  const found = typeOfJava(result);
  const fits = found === 'String' ? type === found && typeof result === 'string' : type === found;
  const widens =
    (type === 'Date' && found === 'Timestamp') || (type === 'Number' && typeof result === 'number');
  if (result === null || fits || widens) return result;
  throw failed(`the expression gave ${quote(textOf(result))}, which is not of the type ${type}`);
}
