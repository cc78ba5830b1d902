import { lineCounts } from '../../transformation/line-counts.js';
import { fieldAsText } from '../../job/result-rows.js';
import { text, type Settings } from '../../kettle/settings.js';
import type { TransformationModel } from '../../kettle/transformation.js';
import type { Variables, VariableValues } from '../../kettle/variables.js';
import type { Batch } from '../../rows/batch.js';
import type { StoredRows } from '../../rows/stored-rows.js';
import type { Logger } from '../../telemetry/log.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { CHILD_COMMITS_ALONE, childReference, childValues, loadChild, runChild } from './child.js';
import { executeGroups, hasHopTo, type ChildResult } from './executor/execute.js';
import { EXECUTOR_SETTINGS } from './executor/settings.js';

const settings = {
  ...EXECUTOR_SETTINGS,
  reference: childReference,
  inputTarget: text('executors_output_step'),
};

type Own = Settings<typeof settings>;

export default defineStep({
  ids: ['TransExecutor'],
  summary: 'Runs another transformation for each row or group of rows. Its failure fails nothing.',
  limits: [CHILD_COMMITS_ALONE],
  departures: [
    "A parameter always gets its field's text; Kettle shifts fields past a null in some groups.",
  ],
  settings,
  targets: (own) => [own.outcomeTarget, own.rowsTarget, own.filesTarget, own.inputTarget],
  calls({ settings, variables }) {
    const listed = listedValues(settings, variables);
    const { parameters } = childValues(variables, listed, settings.inherits);
    return [{ reference: settings.reference, parameters, variables: listed }];
  },
  writes: true,
  initialise: loadChild,
  run: (step, model) =>
    executeGroups(step, {
      rows: passingOn(step),
      fileField: step.settings.fileField,
      execute: (group, log) => execute(step, model, group, log),
    }),
});

/** Each row goes on only as its turn comes, so that later steps do not run far ahead of the child. */
async function* passingOn(step: Step<Own>): AsyncGenerator<Batch> {
  const { inputTarget, groupSize } = step.settings;
  if (!hasHopTo(step, inputTarget)) {
    yield* step.input;
    return;
  }
  for await (const batch of step.input) {
    const size = groupSize > 0 ? groupSize : batch.length;
    for (let start = 0; start < batch.length; start += size) {
      const part = batch.slice(start, start + size);
      await step.output.sendTo(inputTarget, part);
      yield part;
    }
  }
}

/** The last row's field beats a listed value, which beats an inherited variable. */
function listedValues(
  { parameters, inherits }: Own,
  variables: Variables,
  group?: StoredRows,
): VariableValues {
  const row = group && { fields: group.fields, rows: group.rows.slice(-1) };
  const pairs = parameters.map(({ name, field, value }) => {
    const fromRow = row?.fields.some((one) => one.name === field) && fieldAsText(row, field);
    const inherited = field.trim() === '' && inherits && variables.get(name);
    return [
      name,
      [fromRow, value, inherited].find((one) => one && one.trim() !== '') || '',
    ] as const;
  });
  return Object.fromEntries(pairs);
}

async function execute(
  step: Step<Own>,
  model: TransformationModel,
  group: StoredRows,
  log: Logger,
): Promise<ChildResult> {
  const listed = listedValues(step.settings, step.variables, group);
  const values = childValues(step.variables, listed, step.settings.inherits);
  const previous = { rows: [group], files: [] };
  const { failure, stop, metrics, rows, files } = await runChild(
    step,
    model,
    { ...values, previous },
    log,
  );
  if (stop?.kind === 'safe') step.run.stop('safe');
  const counts = lineCounts(model, metrics);
  return { success: !failure, errors: failure ? 1 : 0, exitStatus: 0, counts, rows, files };
}
