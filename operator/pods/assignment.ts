import path from 'node:path/posix';
import { create, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AssignmentSchema,
  type Assignment,
  type PreparationSchema,
  type RunSettingsSchema,
} from '../../proto/generated/samovar/v1/control_pb.js';
import type { EntryAssignment } from '../../runner/job/assignment.js';
import type { RunOptions } from '../../runner/options.js';
import { FOLDERS, SOURCE_ROOT } from '../../runner/pod/layout.js';
import type { EtlJobSpec } from '../api/etljob-spec.js';
import type { Pin } from '../api/source.js';
import { archiveInputs, inputOf, pathOf, sourceInputs } from './inputs.js';

const PLACEMENTS = { Auto: 'auto', PodPerStep: 'per-step', SinglePod: 'single' } as const;
const ON_EMPTY = { Fail: 'fail', Skip: 'skip' } as const;

/** What the run adds to its spec for one attempt. */
interface Situation {
  carriedFiles?: string;
  /** The run's folder in the archive. */
  logArchive?: string;
  singlePod?: boolean;
  pin?: Pin;
}

/** Without an entry, the assignment is to prepare the run. */
export function buildAssignment(
  spec: EtlJobSpec,
  entry: EntryAssignment | undefined,
  situation: Situation,
): Assignment {
  return create(AssignmentSchema, {
    settings: settingsOf(spec, situation),
    carriedFiles: situation.carriedFiles,
    work: entry
      ? { case: 'entryJson', value: JSON.stringify(entry) }
      : { case: 'prepare', value: preparationOf(spec, situation.pin) },
  });
}

function settingsOf(
  spec: EtlJobSpec,
  { logArchive, singlePod }: Situation,
): MessageInitShape<typeof RunSettingsSchema> {
  const { variablesFrom = [], connections = [] } = spec;
  const [credentialsFolder] = archiveInputs(spec).map(pathOf);
  const options: RunOptions = { ...optionsOf(spec), ...(singlePod && { placement: 'single' }) };
  return {
    optionsJson: JSON.stringify(options),
    logLevel: spec.logLevel ?? 'Basic',
    variables: { ...javaDefaults(spec), ...spec.variables },
    variableFolders: variablesFrom.map((one) => pathOf(inputOf(one))),
    laidFiles: laidFilesOf(spec),
    connections: Object.fromEntries(connections.map((one) => [one.name, pathOf(inputOf(one))])),
    workspace: spec.workspace !== undefined,
    commands: commandsOf(spec),
    logArchive: logArchive === undefined ? undefined : { url: logArchive, credentialsFolder },
  };
}

export function commandsOf({ entries = [] }: EtlJobSpec) {
  const replaced = entries.filter((entry) => entry.command);
  return Object.fromEntries(
    replaced.map(
      ({ name, command, image }) =>
        [name, { words: command!, hasOwnImage: Boolean(image) }] as const,
    ),
  );
}

export function optionsOf(spec: EtlJobSpec): RunOptions {
  const { atomic, guards, strict, strictConnections, pathMappings, placement = {} } = spec;
  return {
    placement: placement.entries === 'SinglePod' ? 'single' : PLACEMENTS[placement.steps ?? 'Auto'],
    atomic,
    onEmpty: spec.onEmpty && ON_EMPTY[spec.onEmpty],
    guards,
    strict,
    strictConnections,
    pathMappings,
    repositoryRoot: spec.repositoryRoot && path.join(SOURCE_ROOT, spec.repositoryRoot),
    pinnedClock: spec.pinnedClock === undefined ? undefined : Date.parse(spec.pinnedClock),
    strictClock: spec.strictClock,
  };
}

export function javaDefaults({ locale, encoding, timeZone }: EtlJobSpec): Record<string, string> {
  const [language, country = ''] = locale?.split(/[-_]/) ?? [];
  return {
    ...(language && { 'user.language': language, 'user.country': country }),
    ...(encoding && { 'file.encoding': encoding }),
    ...(timeZone && { 'user.timezone': timeZone }),
  };
}

export function laidFilesOf({ files = [], kettleProperties, jdbcProperties }: EtlJobSpec) {
  const laid: Record<string, string> = {};
  for (const file of files) {
    const folder = file.path.startsWith('~/') ? FOLDERS.home : FOLDERS.source;
    laid[path.join(folder, file.path.replace(/^~\//, ''))] = pathOf(inputOf(file));
  }
  if (kettleProperties) {
    laid[`${FOLDERS.home}/.kettle/kettle.properties`] = pathOf(inputOf(kettleProperties));
  }
  if (jdbcProperties) laid[`${FOLDERS.jndi}/jdbc.properties`] = pathOf(inputOf(jdbcProperties));
  return laid;
}

function preparationOf(spec: EtlJobSpec, pin?: Pin): MessageInitShape<typeof PreparationSchema> {
  const { inline, git, s3 } = spec.source;
  const [mounted] = sourceInputs(spec).map(pathOf);
  const namedEntries = spec.entries?.map(({ name }) => name);
  const what = {
    file: spec.file,
    parameters: spec.parameters,
    arguments: spec.arguments,
    namedEntries,
  };
  if (pin) return { ...what, source: { case: 'bundle', value: pin } };
  if (inline) return { ...what, source: { case: 'inline', value: { files: inline } } };
  if (s3) return { ...what, source: { case: 's3Url', value: s3.url } };
  if (!git) return { ...what, source: { case: 'folder', value: mounted } };
  const value = { url: git.url, ref: git.ref, path: git.path, credentialsFolder: mounted };
  return { ...what, source: { case: 'git', value } };
}
