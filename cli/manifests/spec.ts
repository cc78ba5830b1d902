import type { z } from 'zod';
import { etlJobSpec, type EtlJobSpec } from '../../operator/api/etljob-spec.js';
import { etlScheduleSpec } from '../../operator/api/etlschedule-spec.js';
import { specAt } from '../../operator/controllers/etlschedule/runs.js';
import { momentAt } from '../../operator/controllers/etlschedule/time-values.js';
import { Timetable } from '../../operator/controllers/etlschedule/timetable.js';
import { messageOf } from '../../runner/errors.js';
import type { Manifest } from './documents.js';

/** Something wrong with a field of a manifest. */
export interface Fault {
  path: PropertyKey[];
  message: string;
  isWarning?: boolean;
}

/** What a run of an EtlJob or an EtlSchedule would have as its spec, and where that stands. */
export function readRunSpec({ kind, object }: Pick<Manifest, 'kind' | 'object'>) {
  const at = kind === 'EtlJob' ? ['spec'] : ['spec', 'template', 'spec'];
  const faults: Fault[] = [];
  const spec =
    kind === 'EtlJob' ? parse(etlJobSpec, object.spec, faults) : specOfTick(object.spec, faults);
  if (spec && Object.keys(spec.source).length !== 1) {
    return {
      at,
      faults: [...faults, { path: [...at, 'source'], message: 'set exactly one source' }],
    };
  }
  return { at, faults, spec };
}

function specOfTick(given: unknown, faults: Fault[]): EtlJobSpec | undefined {
  const schedule = parse(etlScheduleSpec, given, faults);
  if (!schedule) return undefined;
  const { spec } = schedule.template;
  try {
    const { zone } = new Timetable(schedule);
    return specAt(spec, schedule, momentAt(Date.now(), zone), zone);
  } catch (error) {
    faults.push({ path: ['spec'], message: messageOf(error) });
    return undefined;
  }
}

function parse<T>(schema: z.ZodType<T>, given: unknown, faults: Fault[]): T | undefined {
  const { data, error } = schema.safeParse(given);
  for (const { path, message } of error?.issues ?? [])
    faults.push({ path: ['spec', ...path], message });
  if (data) faults.push(...unknownFields(given, data, ['spec']));
  return data;
}

/** Parsing has dropped them. */
function unknownFields(given: unknown, parsed: unknown, path: PropertyKey[]): Fault[] {
  if (typeof given !== 'object' || given === null) return [];
  const kept = parsed as Record<string, unknown>;
  return Object.entries(given).flatMap(([key, value]) =>
    key in kept
      ? unknownFields(value, kept[key], [...path, key])
      : { path: [...path, key], message: 'there is no such field' },
  );
}
