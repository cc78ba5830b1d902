import { failed, locate } from '../../errors.js';
import { flag, group, list, text, type Settings } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { editRows } from '../../transformation/edit-rows.js';
import type { Step } from '../../transformation/step.js';
import { readAll, valuesIn } from './validator/allowed-values.js';
import { compileValidation, validation, type Violation } from './validator/rules.js';

const settings = {
  findsAll: flag('validate_all'),
  joinsErrors: flag('concat_errors'),
  separator: text('concat_separator'),
  validations: list('validator_field', group(validation)),
};

type Validating = Settings<typeof settings>;

function listSteps({ validations }: Validating): string[] {
  return [...new Set(validations.filter((one) => one.readsList).map((one) => one.listStep))];
}

export default defineStep({
  ids: ['Validator'],
  summary: 'Checks fields against rules, and rejects the rows that break them.',
  limits: ['Allowed values that come from another step are held in memory.'],
  departures: [
    "The built-in error descriptions are worded otherwise; the codes are Kettle's.",
    'Rules that read one step each use their own field of it, where Kettle uses the first for all.',
    'A descending sort earlier on does not turn the minimum and maximum round.',
  ],
  settings,
  errorHop: true,
  infoInputs: listSteps,
  fields: sameFields,
  async run(step) {
    const lists = new Map<string, Batch[]>();
    for (const name of listSteps(step.settings))
      lists.set(name, await readAll(step.inputFrom(name)));
    await editRows(step, (input) => {
      const checks = step.settings.validations.map((given) => {
        const index = input.require(given.constants.name);
        const read = given.readsList
          ? valuesIn(lists.get(given.listStep)!, given.listField)
          : undefined;
        try {
          return { index, check: compileValidation(given, input.fields[index], read) };
        } catch (error) {
          throw locate(error, { field: given.constants.name });
        }
      });
      return (row) => {
        const violations = checks.flatMap(({ index, check }) => check(row.get(index)));
        if (violations.length > 0) reject(step, row.batch, row.index, violations);
        return violations.length === 0;
      };
    });
  },
});

function reject(step: Step<Validating>, batch: Batch, row: number, all: Violation[]): void {
  const { findsAll, joinsErrors, separator } = step.settings;
  const violations = findsAll ? all : all.slice(0, 1);
  const reports = joinsErrors && step.hasErrorHop ? [violations] : violations.map((one) => [one]);
  for (const report of reports) {
    const join = (part: keyof Violation) => report.map((one) => one[part]).join(separator);
    const error = failed(join('description'), { field: join('field') });
    step.reject(batch, row, error, { code: join('code'), count: report.length });
  }
}
