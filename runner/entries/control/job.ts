import { failed } from '../../errors.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { prepareJob } from '../../job/prepare.js';
import { resolveReference } from '../../job/resolve-reference.js';
import { loadJob } from '../../kettle/job.js';
import { reference } from '../../kettle/reference.js';
import { flag, type Settings } from '../../kettle/settings.js';
import type { VariableValues } from '../../kettle/variables.js';
import { LIMITS } from '../../limits.js';
import type { StoredRows } from '../../rows/stored-rows.js';
import { argumentsFor, CALL_SETTINGS, currentRow, listedParameters, RUNS_HERE } from './call.js';
import { withOwnLog } from './log-file.js';

const settings = {
  ...CALL_SETTINGS,
  reference: reference('job', { name: 'jobname', directory: 'directory' }),
  copiesParameters: flag('params_from_previous'),
};

type Own = Settings<typeof settings>;

export default defineEntry({
  ids: ['JOB'],
  summary: 'Runs another job, once or for each result row.',
  departures: [RUNS_HERE],
  settings,
  flow: ({ perRow }) => ({ perRow: perRow || undefined }),
  calls({ settings, job, variables }) {
    const own = job.parameters.map(({ name }) => [name, variables.get(name) ?? ''] as const);
    const given = own.filter(([, value], i) => value !== job.parameters[i].defaultValue);
    const parameters = parametersFor(settings, Object.fromEntries(given));
    return [{ reference: settings.reference, parameters }];
  },
  run: (entry) =>
    withOwnLog(entry, async (log, ownLog) => {
      const { settings, assignment, result } = entry;
      const file = await resolveReference(settings.reference, entry.job, entry.options, log);
      refuseRunawayNesting(entry, file);
      const row = currentRow(entry);
      const request = {
        variables: entry.variables.toRecord(),
        parameters: parametersFor(settings, assignment.parameters, row),
        arguments: argumentsFor(entry, row),
      };
      const launch = await prepareJob(await loadJob(file), request, entry.host);
      const files = assignment.logging?.files ?? [];
      const logging = ownLog
        ? { level: ownLog.level, files: [...new Set([...files, ownLog.file.url])] }
        : assignment.logging;
      entry.report.child = { ...launch, logging };
      if (row) result.rows = settings.argumentsFromRow ? [] : [row];
      result.entryNumber = assignment.number;
      return true;
    }),
});

/** Only values that were given to the parent pass down: its defaults and variables do not. */
function parametersFor(settings: Own, ofParent: VariableValues, row?: StoredRows): VariableValues {
  const inherited = settings.passesAll || settings.copiesParameters ? ofParent : {};
  const parameters = new Map(Object.entries(inherited));
  for (const { name, value, fromRow = value } of listedParameters(settings, row)) {
    if (fromRow !== '' || !settings.passesAll) parameters.set(name, fromRow);
  }
  return Object.fromEntries(parameters);
}

function refuseRunawayNesting({ job, assignment, host }: Entry, file: string): void {
  if (file === job.file) throw failed('a job cannot call itself');
  if ((host.depth ?? 0) + assignment.callers.length >= LIMITS.nesting) {
    throw failed(`jobs and transformations nest past the limit of ${LIMITS.nesting} levels`);
  }
}
