import path from 'node:path/posix';
import { etlJobSpec, type EtlJobSpec } from '../../../operator/api/etljob-spec.js';
import { requireZone } from '../../../operator/controllers/etlschedule/timetable.js';
import { cannotLoad, SamovarError, unsupported } from '../../../runner/errors.js';
import { LIMITS } from '../../../runner/limits.js';
import { SOURCE_ROOT } from '../../../runner/pod/layout.js';
import { EXIT_CODES } from '../../exit-codes.js';
import { formatTable } from '../../table.js';
import { markedEncoding, readInput } from '../read-input.js';
import { writeTree } from '../write-tree.js';
import { commandLines } from './lines.js';
import { buildManifests, nameSchedules } from './manifests.js';
import { translateLine, type LineSettings, type Translation } from './translate.js';

export interface CrontabFlags extends LineSettings {
  out: string;
  root?: string;
  repository: string;
  git?: string;
  configMap?: string;
  kettleProperties?: string;
  webhook?: string;
  webhookSecret?: string;
  force?: boolean;
}

/** Gives the exit code: 1 if a line is left out. */
export function importCrontab(file: string, flags: CrontabFlags): number {
  const bytes = readInput(file, LIMITS.crontabBytes);
  const text = new TextDecoder(markedEncoding(bytes)).decode(bytes);
  const { schedules, files, root, notes, refusals } = convertCrontab(text, flags);
  if (schedules.length + refusals.length === 0) throw cannotLoad('it has no command', { file });
  if (schedules.length > 0) {
    writeTree(flags.out, files, flags.force);
    const rows = schedules.map(({ line, name, schedule, job }) => {
      const after = schedule.after?.[0].name ?? '';
      return [String(line), name, schedule.schedule, after, job.locks?.join(' ') ?? ''];
    });
    console.log(
      formatTable([['LINE', 'SCHEDULE', 'FIRES', 'AFTER', 'LOCKS'], ...rows], 'left') + '\n',
    );
  }
  for (const [note, line] of notes) console.log(`${file}:${line}: note: ${note}`);
  for (const { line, cause } of refusals) console.log(`${file}:${line}: not translated: ${cause}`);
  console.log(`Wrote ${schedules.length} suspended schedules to ${flags.out}.`);
  if (root) console.log(`Their source must hold what is in ${root}.`);
  return refusals.length > 0 ? EXIT_CODES.Failed : 0;
}

export function convertCrontab(text: string, flags: CrontabFlags) {
  requireZone(flags.timeZone);
  const lines: { line: number; chain: Translation[] }[] = [];
  const refusals: { line: number; cause: string }[] = [];
  /** Each with the first line that it is true of. */
  const notes = new Map<string, number>();
  for (const cronLine of commandLines(text)) {
    const line = cronLine.number;
    try {
      const { chain, notes: own } = translateLine(cronLine, flags);
      const stray = serverFiles(chain).find((file) => !isUnder(flags.root ?? '/', file));
      if (stray) throw unsupported(`${stray} is outside --root`);
      lines.push({ line, chain });
      for (const note of own) if (!notes.has(note)) notes.set(note, line);
    } catch (error) {
      if (!(error instanceof SamovarError)) throw error;
      refusals.push({ line, cause: error.message });
    }
  }

  const schedules = nameSchedules(lines);
  const paths = serverFiles(schedules);
  const root = paths.length > 0 ? path.resolve('/', flags.root ?? commonFolder(paths)) : undefined;
  for (const { job } of schedules)
    if (path.isAbsolute(job.file)) job.file = path.relative(root!, job.file);
  const shared = sharedSpec(flags, root);
  const files =
    schedules.length > 0 ? buildManifests(schedules, shared) : new Map<string, string>();
  return { schedules, files, root, notes, refusals };
}

/** A path in a Kettle repository is relative already. */
function serverFiles(translations: Translation[]): string[] {
  return translations.map(({ job }) => job.file).filter((file) => path.isAbsolute(file));
}

function isUnder(folder: string, file: string): boolean {
  return file.startsWith(path.join('/', folder, '/'));
}

function commonFolder(files: string[]): string {
  let folder = path.dirname(files[0]);
  while (!files.every((file) => isUnder(folder, file))) folder = path.dirname(folder);
  return folder;
}

function sharedSpec(flags: CrontabFlags, root: string | undefined): Partial<EtlJobSpec> {
  const { kettleProperties, webhook: url, webhookSecret } = flags;
  const webhook = webhookSecret ? { secretKeyRef: { name: webhookSecret, key: 'url' } } : { url };
  const spec = {
    source: sourceOf(flags),
    // The files may call each other by the old server's paths.
    pathMappings: root && root !== '/' ? { [root]: SOURCE_ROOT } : undefined,
    kettleProperties: kettleProperties
      ? { secretKeyRef: { name: kettleProperties, key: 'kettle.properties' } }
      : undefined,
    notify: (url ?? webhookSecret) ? { webhook } : undefined,
  };
  const issue = etlJobSpec.safeParse({ ...spec, file: 'any.kjb' }).error?.issues[0];
  if (issue)
    throw new SamovarError(
      'Usage',
      `a flag gives ${issue.path.join('.')} a value that it cannot have`,
    );
  return spec;
}

function sourceOf({ git, configMap, repository }: CrontabFlags): EtlJobSpec['source'] {
  if (git) return { git: { url: git } };
  return configMap ? { configMap: { name: configMap } } : { repositoryRef: { name: repository } };
}
