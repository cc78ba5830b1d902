import fs from 'node:fs/promises';
import { parse } from 'yaml';
import { z } from 'zod';
import { etlJobSpec } from '../../operator/api/etljob-spec.js';
import { OFFSET } from '../../operator/api/etlschedule-spec.js';
import { RUN_ANNOTATIONS } from '../../operator/api/etlschedule.js';
import { objectName, textMap } from '../../operator/api/kind.js';
import { runName, specAt, type NewJob } from '../../operator/controllers/etlschedule/runs.js';
import { momentAt } from '../../operator/controllers/etlschedule/time-values.js';
import { dayOfWall, requireZone } from '../../operator/controllers/etlschedule/timetable.js';
import { cannotLoad, messageOf } from '../../runner/errors.js';
import { manualSuffix, readMoment, timeOfJob } from './scheduled-time.js';
import type { SubmitFlags } from './submit.js';

const template = z.object({
  kind: z.literal('EtlJob'),
  metadata: z.object({
    name: objectName('The start of the name of each run.'),
    namespace: z.string().optional(),
    labels: textMap('Labels.').optional(),
    annotations: textMap('Annotations.').optional(),
  }),
  spec: etlJobSpec.strict(),
});

export type Template = z.infer<typeof template>;

export async function readTemplate(file: string): Promise<Template> {
  let content: unknown;
  try {
    content = parse(await fs.readFile(file, 'utf8'));
  } catch (error) {
    throw cannotLoad(messageOf(error), { file });
  }
  const { error } = template.safeParse(content);
  if (error) throw cannotLoad(`it is not an EtlJob:\n${z.prettifyError(error)}`, { file });
  // As it was written: the API server is to judge a field that the schema would drop.
  return content as Template;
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
