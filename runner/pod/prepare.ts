import fs from 'node:fs/promises';
import path from 'node:path';
import type { Preparation } from '../../proto/generated/samovar/v1/control_pb.js';
import { findEntry } from '../entries/registry.js';
import { cannotLoad } from '../errors.js';
import type { JobLaunch } from '../job/assignment.js';
import { acceptPreflight, preflight, warnOfUndeclaredParameters } from '../job/preflight.js';
import { prepareJob } from '../job/prepare.js';
import type { VariableValues } from '../kettle/variables.js';
import type { LogLevel } from '../telemetry/log.js';
import { OBJECT_NAMES } from '../transport/control/run-objects.js';
import { findCharset } from '../values/charsets.js';
import { configureValues } from '../values/defaults.js';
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

  const launch = await loadLaunch(work, preparation, commit ?? digest);
  const launchJson = JSON.stringify(await persistently(() => sealScope(session, launch)));
  return { outcome: { case: 'prepared', value: { digest, commit, launchJson } } };
}

async function loadLaunch(work: Work, preparation: Preparation, pin: string): Promise<JobLaunch> {
  const settings = work.assignment.settings!;
  const environment = await readEnvironment(settings);
  checkDefaults(environment);
  const options = await readOptions(settings);
  const host = { ...hostOf(work, settings.logLevel as LogLevel), findEntry, options, environment };
  const { file, parameters } = preparation;
  const model = acceptPreflight(await preflight(path.join(SOURCE_ROOT, file), parameters, host));
  warnOfUndeclaredParameters(model, parameters, host.log);
  host.log.basic(`Loaded ${file} from ${pin}`);
  const request = { variables: environment, parameters, arguments: preparation.arguments };
  return 'copies' in model
    ? prepareJob(model, request, host)
    : launchOfTransformation(model, request);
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
