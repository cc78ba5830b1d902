import path from 'node:path/posix';
import { isDeepStrictEqual } from 'node:util';
import { Document } from 'yaml';
import type { EtlJobSpec } from '../../../operator/api/etljob-spec.js';
import { ETL_SCHEDULES } from '../../../operator/api/etlschedule.js';
import { slug } from '../../../operator/api/names.js';
import type { Translation } from './translate.js';

/** With a number after it, it still fits the name of a CronJob, and of a run with its tick. */
const LONGEST_NAME = 40;

const SHARABLE = [
  'timeZone',
  'locale',
  'encoding',
  'variables',
  'podTemplate',
  'logLevel',
  'repositoryRoot',
] as const;

export interface Imported extends Translation {
  name: string;
  line: number;
}

/** Names each link of each line's chain after its file, and has it wait for the link before. */
export function nameSchedules(lines: { line: number; chain: Translation[] }[]): Imported[] {
  const taken = new Set<string>();
  const uniqueName = (stem: string) => {
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
    taken.add(name);
    return name;
  };
  return lines.flatMap(({ line, chain }) => {
    const stems = chain.map(({ job }) => slug(path.parse(job.file).name, LONGEST_NAME));
    const names = stems.map((stem) => uniqueName(stem || `line-${line}`));
    return chain.map(({ schedule, job }, index) => {
      const after = index > 0 ? [{ name: names[index - 1] }] : undefined;
      return { name: names[index], line, schedule: { ...schedule, after }, job };
    });
  });
}

/** The files of a Kustomize base. Whatever is alike in every schedule is said once. */
export function buildManifests(all: Imported[], given: Partial<EtlJobSpec>): Map<string, string> {
  const alike = <T>(pick: (one: Imported) => T) =>
    all.every((one) => isDeepStrictEqual(pick(one), pick(all[0]))) ? pick(all[0]) : undefined;
  const timeZone = alike(({ schedule }) => schedule.timeZone);
  const shared = Object.fromEntries(
    SHARABLE.map((field) => [field, alike(({ job }) => job[field])]),
  );

  const files = new Map<string, string>();
  for (const { name, line, schedule, job } of all) {
    const own = Object.entries(job).filter(([field]) => shared[field] === undefined);
    const spec = {
      suspend: true,
      ...schedule,
      timeZone: timeZone ? undefined : schedule.timeZone,
      template: { spec: Object.fromEntries(own) },
    };
    files.set(
      `schedules/${name}.yaml`,
      toYaml(manifest(name, spec), `From line ${line} of the crontab.`),
    );
  }
  const kustomization = {
    apiVersion: 'kustomize.config.k8s.io/v1beta1',
    kind: 'Kustomization',
    resources: [...files.keys()],
    patches: [{ path: 'shared.yaml', target: { kind: ETL_SCHEDULES.kind } }],
  };
  const patch = manifest('shared', { timeZone, template: { spec: { ...given, ...shared } } });
  files.set(
    'shared.yaml',
    toYaml(patch, "Laid over every schedule. It wins over a schedule's own fields."),
  );
  files.set('kustomization.yaml', toYaml(kustomization));
  return files;
}

function manifest(name: string, spec: object) {
  const { apiVersion, kind } = ETL_SCHEDULES;
  return { apiVersion, kind, metadata: { name }, spec };
}

/** Kubernetes reads YAML 1.1, where a bare Y, no or 2024-06-01 is not text. */
function toYaml(content: object, comment?: string): string {
  const document = new Document(content, { version: '1.1', aliasDuplicateObjects: false });
  if (comment) document.commentBefore = ` ${comment}`;
  return document.toString({ directives: false, lineWidth: 0, singleQuote: true });
}
