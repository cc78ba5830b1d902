import { failed } from '../../errors.js';
import { expanded, flag, group, list, parsed, text } from '../../kettle/settings.js';
import type { VariableChange, VariableScope } from '../../kettle/variables.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { compileFormatter } from '../../values/conversion.js';
import { compileCompatibleFormatter } from '../../values/java-text.js';

const SCOPES: Record<string, VariableScope> = {
  PARENT_JOB: 'parent-job',
  GP_JOB: 'grand-parent-job',
  ROOT_JOB: 'root-job',
};

const JOBS_NEEDED: Partial<Record<VariableScope, number>> = {
  'parent-job': 1,
  'grand-parent-job': 2,
};

export default defineStep({
  ids: ['SetVariable'],
  summary: 'Sets variables for later job entries from its one row, or to defaults if none comes.',
  settings: {
    variables: list(
      'fields/field',
      group({
        field: text('field_name'),
        name: text('variable_name'),
        scope: parsed('variable_type', (code) => SCOPES[code.toUpperCase()] ?? 'jvm'),
        fallback: expanded('default_value'),
      }),
    ),
    usesMasks: flag('use_formatting'),
  },
  fields: sameFields,
  async run(step) {
    const { variables, usesMasks } = step.settings;
    const batch = await step.input.next();
    for (const { field, name, scope, fallback } of variables) {
      if (batch) {
        const index = batch.layout.require(field);
        const compile = usesMasks ? compileFormatter : compileCompatibleFormatter;
        const value = compile(batch.layout.fields[index])(batch.columns[index].get(0)) ?? '';
        set(step, { name, value, scope });
      } else if (fallback !== '') {
        set(step, { name, value: fallback, scope });
      }
    }
    if (!batch) return;
    await step.output.send(batch.slice(0, 1));
    if (batch.length > 1 || (await step.input.next())) {
      throw failed('it takes only one row, and a second came', { row: 2 });
    }
  },
});

function set({ run }: Step, change: VariableChange): void {
  const { name, scope } = change;
  if (name === '') throw failed('a variable has no name');
  run.setVariable(change);
  if ((run.request.parentJobs ?? 0) < (JOBS_NEEDED[scope] ?? 0)) {
    const job = scope.replace('-job', ' job');
    throw failed(`the variable ${name} cannot be set in the ${job}, since there is none`);
  }
}
