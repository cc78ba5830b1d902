import path from 'node:path';
import { findEntry } from '../entries/registry.js';
import { describeFailure } from '../errors.js';
import { driveJob, type Drive } from '../job/drive.js';
import { prepareJob } from '../job/prepare.js';
import type { JobModel } from '../kettle/job.js';
import type { TransformationRequest } from '../transformation/outcome.js';
import type { Host } from '../transformation/run.js';
import type { LocalOutcome } from './run-file.js';

export async function runJob(
  job: JobModel,
  request: TransformationRequest,
  base: Host,
): Promise<LocalOutcome> {
  const host = { ...base, findEntry, environment: request.variables, options: request.options };
  const transformations = new Map<string, LocalOutcome['transformations'][number]>();
  const onReport: Drive['onReport'] = ({ file, entry }, { transformation }) => {
    if (transformation) transformations.set(path.join(file, entry), transformation);
  };
  const launch = await prepareJob(job, request, host);
  const { outcome, failedEntries } = await driveJob(launch, host, { onReport });
  const failure = outcome?.failure;
  const log = host.log.about(job.name);
  if (failure) log.error(`The job failed: ${describeFailure(failure)}`);
  else if (failedEntries > 0)
    log.warn(`the job succeeded, after errors in entries: ${failedEntries}`);
  else log.write('Minimal', 'The job succeeded');
  return { failure, transformations: [...transformations.values()], captures: [] };
}
