import type { EtlJobSpec } from '../../operator/api/etljob-spec.js';
import { OFFSET } from '../../operator/api/etlschedule-spec.js';
import { RUN_ANNOTATIONS } from '../../operator/api/etlschedule.js';
import { runName, specAt, type NewJob } from '../../operator/controllers/etlschedule/runs.js';
import { momentAt } from '../../operator/controllers/etlschedule/time-values.js';
import { dayOfWall, requireZone } from '../../operator/controllers/etlschedule/timetable.js';
import type { Metadata } from '../../operator/kube/collection.js';
import { cannotLoad } from '../../runner/errors.js';
import { readManifests } from '../manifests/documents.js';
import { readRunSpec } from '../manifests/spec.js';
import { manualSuffix, readMoment, timeOfJob } from './scheduled-time.js';
import type { SubmitFlags } from './submit.js';

export interface Template {
  metadata: Partial<Metadata> & { name: string };
  spec: EtlJobSpec;
}

/** The API server would drop a misspelt field in silence, so it is refused here. */
export async function readTemplate(file: string): Promise<Template> {
  const found = (await readManifests(file)).filter(({ kind }) => kind === 'EtlJob');
  if (found.length !== 1 || found[0].name === '') {
    throw cannotLoad('a template must hold exactly one EtlJob, with a name', { file });
  }
  const [manifest] = found;
  const { spec, faults } = readRunSpec(manifest);
  if (faults.length > 0) {
    const [{ path, message }] = faults;
    throw cannotLoad(`${path.join('.')}: ${message}`, { file, line: manifest.lineOf(path) });
  }
  const { metadata } = manifest.object as Template;
  return { metadata: { ...metadata, name: manifest.name.replace(/-$/, '') }, spec: spec! };
}

/** The EtlJob for the scheduled time that the flags give, or else for now. */
export function jobFromTemplate(
  { metadata, spec }: Template,
  flags: SubmitFlags,
  now: number,
): NewJob {
  const zone = requireZone(flags.timeZone ?? spec.timeZone);
  const fired = flags.jobName === undefined ? undefined : timeOfJob(flags.jobName, now);
  const moment = flags.at ? readMoment(flags.at, zone) : momentAt(fired ?? now, zone);
  const scheduledAt = new Date(moment.at).toISOString();
  const tick = flags.daily ? dayOfWall(moment.wall) : `${scheduledAt.slice(0, 16)}Z`;
  const isTick = flags.daily ?? flags.at ?? fired;

  const timeParameters = Object.entries(flags.timeParam ?? {}).map(toTimeParameter);
  return {
    metadata: {
      name: runName(metadata.name, isTick ? tick : manualSuffix(flags.jobName)),
      labels: metadata.labels,
      annotations: { ...metadata.annotations, [RUN_ANNOTATIONS.scheduledAt]: scheduledAt },
    },
    spec: specAt({ timeZone: zone.id, ...spec }, { ...flags, timeParameters }, moment, zone),
  };
}

/** From `--time-param KEY=[OFFSET:]MASK`. */
export function toTimeParameter([name, text]: [string, string]) {
  const [first, ...rest] = text.split(':');
  return OFFSET.test(first) ? { name, offset: first, mask: rest.join(':') } : { name, mask: text };
}
