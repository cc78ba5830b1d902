import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { lineCounts } from '../../transformation/line-counts.js';
import { resolveReference } from '../../job/resolve-reference.js';
import { duringRun } from '../../job/run-entry.js';
import { reference } from '../../kettle/reference.js';
import { flag, noEffect, type Settings } from '../../kettle/settings.js';
import { loadTransformation, type TransformationModel } from '../../kettle/transformation.js';
import type { Variables, VariableValues } from '../../kettle/variables.js';
import type { StoredRows } from '../../rows/stored-rows.js';
import type { TransformationOutcome, TransformationRequest } from '../../transformation/outcome.js';
import { runTransformation } from '../../transformation/run.js';
import { argumentsFor, CALL_SETTINGS, currentRow, listedParameters, RUNS_HERE } from './call.js';
import { withOwnLog } from './log-file.js';

const settings = {
  ...CALL_SETTINGS,
  reference: reference('transformation', { name: 'transname', directory: 'directory' }),
  clearsRows: flag('clear_rows'),
  clearsFiles: flag('clear_files'),
  /** Added in Kettle 9: the result rows stay as they were. */
  keepsRows: flag('suppress_result_data'),
  unused: noEffect('params_from_previous'),
};

type Own = Settings<typeof settings>;

export default defineEntry({
  ids: ['TRANS'],
  summary: 'Runs a transformation, once or for each result row.',
  departures: [
    RUNS_HERE,
    "A null field gives a parameter its default, and not the previous row's value.",
    "Without pass-all the job's parameters are hidden, but its other variables are not.",
  ],
  settings,
  flow: ({ perRow }) => ({ perRow: perRow || undefined }),
  calls({ settings, variables }) {
    const listed = listedValues(settings, variables);
    const parameters = settings.passesAll ? { ...variables.toRecord(), ...listed } : listed;
    return [{ reference: settings.reference, parameters, variables: listed }];
  },
  run: (entry) =>
    withOwnLog(entry, async (log) => {
      const file = await resolveReference(entry.settings.reference, entry.job, entry.options, log);
      const model = await loadTransformation(file);
      if (entry.settings.clearsRows && entry.assignment.row === undefined) entry.result.rows = [];
      if (entry.settings.clearsFiles) entry.result.files = [];
      const outcome = await runTransformation(
        requestFor(entry, file),
        { ...entry.host, log },
        model,
      );
      takeOutcome(entry, outcome, model);
      return outcome.failure === undefined;
    }),
});

/** A listed value beats the row's field, which beats the job's variable of that name. */
function listedValues(settings: Own, variables: Variables, row?: StoredRows): VariableValues {
  return Object.fromEntries(
    listedParameters(settings, row).map(({ name, value, fromRow }) => [
      name,
      value.trim() === '' ? fromRow || (variables.get(name) ?? value) : value,
    ]),
  );
}

function requestFor(entry: Entry<Own>, file: string): TransformationRequest {
  const { settings, result, host } = entry;
  const row = currentRow(entry);
  const listed = listedValues(settings, entry.variables, row);
  const variables = { ...inheritedVariables(entry), ...listed };
  const rows = !row ? [...result.rows] : settings.argumentsFromRow ? [] : [row];
  const jobs = entry.assignment.callers.length + 1;
  return {
    file,
    variables,
    parameters: settings.passesAll ? variables : listed,
    arguments: argumentsFor(entry, row),
    previous: { ...result, rows, files: [...result.files] },
    loggedJob: entry.assignment.logged,
    options: entry.options,
    depth: (host.depth ?? 0) + jobs,
    parentJobs: (host.parentJobs ?? 0) + jobs,
  };
}

function inheritedVariables({ settings, variables, job, host, assignment }: Entry<Own>) {
  const isHidden = (name: string) =>
    job.parameters.some((parameter) => parameter.name === name) &&
    !Object.hasOwn(host.environment, name) &&
    !assignment.jvmNames?.includes(name);
  const all = Object.entries(variables.toRecord());
  return Object.fromEntries(settings.passesAll ? all : all.filter(([name]) => !isHidden(name)));
}

function takeOutcome(
  entry: Entry<Own>,
  outcome: TransformationOutcome,
  model: TransformationModel,
) {
  const { result, report } = entry;
  const { failure, metrics } = outcome;
  for (const { name, value, scope } of outcome.variableChanges)
    entry.setVariable(name, value, scope);
  if (!entry.settings.keepsRows) result.rows = outcome.rows;
  result.files = [...result.files, ...outcome.files];
  result.counts = lineCounts(model, metrics);
  result.entryNumber = entry.assignment.number;
  result.errors = failure ? 1 : 0;
  report.transformation = { name: model.name, metrics };
  report.failure = failure && duringRun({ entry: entry.name, ...failure });
}
