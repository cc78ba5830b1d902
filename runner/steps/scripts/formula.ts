import { locate } from '../../errors.js';
import { currentTime } from '../../options.js';
import { Layout } from '../../rows/layout.js';
import { compileResultWriter } from '../../scripting/formula/cells.js';
import { compileFormula, type FormulaContext } from '../../scripting/formula/compile.js';
import { refuseUnsupported } from '../../scripting/refusals.js';
import { defineStep } from '../../transformation/declaration.js';
import { editRows } from '../../transformation/edit-rows.js';
import {
  calculatedFields,
  calculationsSetting,
  compileCalculations,
  type Calculation,
} from './calculations.js';

export default defineStep({
  ids: ['Formula'],
  summary: 'Calculates fields with OpenFormula expressions.',
  limits: ['The functions are those listed in the page on scripts. Arrays are refused.'],
  departures: [
    'A minus sign before a field negates it, where Kettle 8.2 fails.',
    'A Timestamp field is read as a date, where Kettle reads null.',
    'A row whose formula fails follows the error hop, where Kettle fails the step.',
    'A Boolean result can go into a String field, as "true" or "false".',
  ],
  settings: { calculations: calculationsSetting },
  errorHop: true,
  validate({ settings }) {
    for (const one of settings.calculations) {
      refuseUnsupported(() => compile(one, { layout: Layout.EMPTY, now: Date.now }));
    }
  },
  fields: ({ settings, input, name }) => calculatedFields(settings.calculations, input, name),
  run: (step) =>
    editRows(step, (input, layout) =>
      compileCalculations(step.settings.calculations, [input, layout], (calculation, target) => {
        const evaluate = compile(calculation, { layout, now: () => currentTime(step.run.options) });
        const write = compileResultWriter(target);
        return (row) => write(evaluate(row));
      }),
    ),
});

function compile({ name, source }: Calculation, context: FormulaContext) {
  try {
    return compileFormula(source, context);
  } catch (error) {
    throw locate(error, { field: name });
  }
}
