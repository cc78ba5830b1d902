import { findEntry } from '../../entries/registry.js';
import { failed, fromFailure } from '../../errors.js';
import { driveJob } from '../../job/drive.js';
import { openResult, packResult } from '../../job/parcels.js';
import { prepareJob } from '../../job/prepare.js';
import { fieldAsText, rowAt } from '../../job/result-rows.js';
import { emptyResult } from '../../job/result.js';
import { loadJob, type JobModel } from '../../kettle/job.js';
import { reference } from '../../kettle/reference.js';
import type { Settings } from '../../kettle/settings.js';
import { LIMITS } from '../../limits.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import type { StoredRows } from '../../rows/stored-rows.js';
import type { Logger } from '../../telemetry/log.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { findStep } from '../registry.js';
import { childValues, listedValues, loadCalled } from './child.js';
import { executeGroups, type ChildResult } from './executor/execute.js';
import { EXECUTOR_SETTINGS } from './executor/settings.js';

const settings = {
  ...EXECUTOR_SETTINGS,
  reference: reference('job', { name: 'job_name', directory: 'directory_path' }),
};

type Own = Settings<typeof settings>;

export default defineStep({
  ids: ['JobExecutor'],
  summary: 'Runs a job for each row or group of rows. Its failure fails nothing.',
  limits: ["The whole job runs in the step's own process or pod."],
  settings,
  targets: (own) => [own.outcomeTarget, own.rowsTarget, own.filesTarget],
  calls({ settings, variables }) {
    const listed = listedValues(settings.parameters, variables);
    const { parameters } = childValues(variables, listed, settings.inherits);
    return [{ reference: settings.reference, parameters, variables: listed }];
  },
  writes: true,
  initialise: (step) => loadCalled(step, loadJob),
  run(step, job) {
    const layout = new Layout(step.settings.rowFields);
    return executeGroups(step, {
      rows: step.input,
      fileField: 'filename',
      execute: (group, log) => execute(step, job, group, log),
      shapeRows: (batch) => asListed(batch, layout),
    });
  },
});

async function execute(
  step: Step<Own>,
  job: JobModel,
  group: StoredRows,
  log: Logger,
): Promise<ChildResult> {
  const { options, signal, request } = step.run;
  const depth = (request.depth ?? 0) + 1;
  if (depth > LIMITS.nesting) {
    throw failed(`jobs and transformations nest past the limit of ${LIMITS.nesting} levels`);
  }
  for (const { name, field } of step.settings.parameters) {
    if (field !== '') step.variables.set(name, fieldAsText(rowAt([group], 0), field) ?? '');
  }
  const listed = listedValues(step.settings.parameters, step.variables);
  const values = childValues(step.variables, listed, step.settings.inherits);
  const host = { findStep, findEntry, log, signal, options, depth, environment: values.variables };
  const launch = await prepareJob(job, { ...values, arguments: request.arguments }, host);
  const previous = packResult({ ...emptyResult(), rows: [group], files: [] }, 0);
  const { outcome, root, jvmNames = [] } = await driveJob(launch, host, { previous });
  signal.throwIfAborted();
  if (outcome?.failure?.code === 'Unsupported') throw fromFailure(outcome.failure);
  for (const name of jvmNames) {
    const value = root.variables[name] ?? '';
    step.variables.set(name, value);
    step.run.setVariable({ name, value, scope: 'jvm' });
  }
  return openResult(outcome!.result);
}

/** The job's rows are read by position, under the names that the step lists. */
function asListed({ layout: given, columns, length }: Batch, layout: Layout): Batch {
  layout.fields.forEach(({ name, type }, index) => {
    const found = given.fields.at(index)?.type ?? 'no field';
    if (found !== type)
      throw failed(`the job's result rows have ${found} here, not ${type}`, { field: name });
  });
  return new Batch(layout, columns.slice(0, layout.size), length);
}
