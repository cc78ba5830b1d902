import fs from 'node:fs/promises';
import path from 'node:path';
import type { Preparation } from '../../proto/generated/samovar/v1/control_pb.js';
import { cannotLoad } from '../errors.js';
import { acceptPreflight, preflight, warnOfUndeclaredParameters } from '../job/preflight.js';
import type { PreflightReport } from '../job/preflight.js';
import { prepareJob } from '../job/prepare.js';
import { runningEntries } from '../kettle/job.js';
import type { VariableValues } from '../kettle/variables.js';
import type { Logger, LogLevel } from '../telemetry/log.js';
import { OBJECT_NAMES } from '../transport/control/run-objects.js';
import { findCharset } from '../values/charsets.js';
import { configureValues } from '../values/defaults.js';
import { findEntryOrCommand } from './command/find-entry.js';
import { drawFiles } from './diagrams.js';
import { MOUNTS, SOURCE_ROOT } from './layout.js';
import { launchOfTransformation } from './lone-transformation.js';
import { persistently } from './session.js';
import { storeBundle } from './source/bundle.js';
import { fetchBundle } from './source/fetch.js';
import { sealScope } from './transit.js';
import { hostOf, type ReportDraft, type Work } from './work.js';
import { readEnvironment, readOptions } from './workplace.js';

/** Fetches and pins the source, checks what the run will call, and reports the job's graph. */
export async function prepareRun(work: Work, preparation: Preparation): Promise<ReportDraft> {
  const { session, workplace, assignment } = work;
  const scratch = await fs.mkdtemp(`${MOUNTS.scratch}/`);
  const bundle = await fetchBundle(preparation.source, scratch, session);
  const { digest, commit } = bundle;
  await persistently(() => storeBundle(session.store.objects, OBJECT_NAMES.source, bundle));
  await fs.rm(scratch, { recursive: true });
  await persistently(() => workplace.enter(assignment));

  const { launch, diagrams } = await loadRun(work, preparation, commit ?? digest);
  const launchJson = JSON.stringify(await persistently(() => sealScope(session, launch)));
  const diagramsJson = JSON.stringify(diagrams);
  return { outcome: { case: 'prepared', value: { digest, commit, launchJson, diagramsJson } } };
}

async function loadRun(work: Work, preparation: Preparation, pin: string) {
  const settings = work.assignment.settings!;
  const environment = await readEnvironment(settings);
  work.session.secrets.notePasswords(Object.entries(environment));
  checkDefaults(environment);
  const options = await readOptions(settings);
  const findEntry = findEntryOrCommand(settings.commands);
  const host = { ...hostOf(work, settings.logLevel as LogLevel), findEntry, options, environment };
  const { file, parameters } = preparation;
  const report = await preflight(path.join(SOURCE_ROOT, file), parameters, host);
  const model = acceptPreflight(report);
  warnOfUnknownEntries(report, preparation.namedEntries, host.log);
  warnOfUndeclaredParameters(model, parameters, host.log);
  host.log.basic(`Loaded ${file} from ${pin}`);
  const request = { variables: environment, parameters, arguments: preparation.arguments };
  const launch =
    'copies' in model
      ? await prepareJob(model, request, host)
      : launchOfTransformation(model, request);
  return { launch, diagrams: await drawFiles(report) };
}

/** Only a warning, since the entry may be in a job whose path is worked out during the run. */
function warnOfUnknownEntries({ models }: PreflightReport, named: string[], log: Logger): void {
  const known = [...models.values()].flatMap((model) =>
    'copies' in model ? runningEntries(model).map(({ name }) => name) : path.basename(model.file),
  );
  for (const name of named.filter((one) => !known.includes(one))) {
    log.warn(`spec.entries names "${name}", which is in none of the jobs that are known so far`);
  }
}

/** Java would take a misspelt zone for GMT, and every date would be wrong in silence. */
function checkDefaults(environment: VariableValues): void {
  configureValues((name) => environment[name]);
  findCharset();
  const timeZone = process.env.TZ;
  try {
    new Intl.DateTimeFormat('en-US', { timeZone });
  } catch {
    throw cannotLoad(`"${timeZone}" is not a time zone; use a name such as Europe/Berlin`);
  }
}
