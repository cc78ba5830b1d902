import path from 'node:path';
import { stringify } from 'yaml';
import { GROUP, API_VERSION, slug, uniqueName } from '../../operator/api/names.js';
import { checkingHost } from '../../runner/check/check.js';
import { surveyRun, type RunSurvey } from '../../runner/check/run-survey.js';
import { describeFailure, fromFailure, SamovarError } from '../../runner/errors.js';
import { activateParameters } from '../../runner/kettle/parameters.js';
import { SOURCE_ROOT } from '../../runner/pod/layout.js';
import { toRunOptions, type RunFlags } from '../run-flags.js';
import { toTimeParameter } from '../schedules/template.js';
import { keyFor, packConfigMap } from './config-map.js';
import { connectionSkeletons, PLACEHOLDER, variableSkeletons } from './skeleton.js';
import { readRunSpec } from './spec.js';

export interface ManifestFlags extends RunFlags {
  name?: string;
  root?: string;
  git?: string;
  ref?: string;
  repository?: string;
  schedule?: string;
  timeZone?: string;
  timeParam?: Record<string, string>;
}

/** A CronJob's name may be no longer. */
const LONGEST_NAME = 52;

const usage = (cause: string) => new SamovarError('Usage', cause);

/** The YAML that runs a file on a cluster: Secrets to fill in, its source, and the run itself. */
export async function generateManifest(given: string, flags: ManifestFlags): Promise<string> {
  const file = path.resolve(given);
  const host = checkingHost({ options: toRunOptions(flags) });
  const run = await surveyRun(file, flags.param ?? {}, host);
  if (run.refusal?.code === 'CannotLoad') throw fromFailure(run.refusal);
  const name = flags.name ?? nameFor(file);
  if (slug(name, LONGEST_NAME) !== name || name === '') {
    throw usage(`a name is at most ${LONGEST_NAME} lower-case letters, digits and dashes`);
  }
  const root = rootOf(run, flags);
  const urls = connectionSkeletons(run);
  const variables = variableSkeletons(run, urls, host.environment);
  const packed =
    (flags.git ?? flags.repository) ? undefined : packConfigMap(name, run, root, host.options);
  const [connectionSecret, variableSecret] = [`${name}-connections`, `${name}-variables`];
  const connections = Object.keys(urls).map((one) => {
    return { name: one, secretKeyRef: { name: connectionSecret, key: keyFor(one) } };
  });
  const spec = {
    source: packed?.source ?? remoteSource(flags),
    file: relativeTo(root, file),
    parameters: unlessEmpty(parametersOf(run, flags)),
    variables: unlessEmpty(variables.plain),
    variablesFrom: unlessEmpty(variables.secret) && [{ secretRef: { name: variableSecret } }],
    connections: unlessEmpty(connections),
    pathMappings: flags.mapPath && mappingsOf(flags.mapPath, root),
    repositoryRoot: flags.repositoryRoot && (relativeTo(root, flags.repositoryRoot) || '.'),
  };
  const keyed = Object.fromEntries(Object.entries(urls).map(([one, url]) => [keyFor(one), url]));
  const documents = [
    ...secretOf(connectionSecret, keyed),
    ...secretOf(variableSecret, variables.secret),
    ...(packed
      ? [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, ...packed.content }]
      : []),
    resourceOf(name, spec, flags),
  ];
  // kubectl reads YAML 1.1, in which a bare `Y` is true.
  const text = documents
    .map((one) => stringify(one, { version: '1.1', lineWidth: 0 }))
    .join('---\n');
  const notes = [
    ...run.calls.map(({ problem }) => problem && `Not followed: ${describeFailure(problem)}`),
    run.refusal?.code === 'Unsupported' && `It cannot run yet: ${describeFailure(run.refusal)}`,
    text.includes(PLACEHOLDER) && `Replace each ${PLACEHOLDER}, and keep the Secrets out of Git.`,
    'Then: samovar check FILE.yaml && kubectl apply --server-side -f FILE.yaml',
  ];
  return (
    notes.flatMap((note) => (note ? `# ${note.replace(/[\s\p{Cc}]/gu, ' ')}\n` : [])).join('') +
    text
  );
}

function nameFor(file: string): string {
  const { name } = path.parse(file);
  // Too little of a Chinese name is left to tell it from another.
  return /^[ -~]*[a-z][ -~]*$/i.test(name)
    ? slug(name, LONGEST_NAME)
    : uniqueName([slug(name, 40) || 'etl'], name);
}

function rootOf({ surveys }: RunSurvey, flags: ManifestFlags): string {
  const files = surveys.map(({ file }) => file);
  const isRemote = flags.git ?? flags.repository;
  const stated = flags.root ?? (isRemote ? '.' : flags.repositoryRoot);
  const strayFrom = (folder: string) => files.find((file) => isOutside(relativeTo(folder, file)));
  let root = path.resolve(stated ?? path.dirname(files[0]));
  while (stated === undefined && strayFrom(root)) root = path.dirname(root);
  const stray = strayFrom(root);
  if (stray) throw usage(`${stray} is outside the source tree ${root}; name that with --root`);
  return root;
}

function relativeTo(root: string, file: string): string {
  return path.relative(root, file).replaceAll(path.sep, '/');
}

function isOutside(relative: string): boolean {
  return `${relative}/`.startsWith('../');
}

function remoteSource({ git, ref, repository }: ManifestFlags) {
  return git ? { git: { url: git, ref } } : { repositoryRef: { name: repository } };
}

function parametersOf(
  { surveys: [top] }: RunSurvey,
  { param = {}, timeParam = {} }: ManifestFlags,
) {
  const values = activateParameters(top.parameters, param);
  const stray = Object.keys({ ...param, ...timeParam }).find(
    (name) => !Object.hasOwn(values, name),
  );
  if (stray) {
    throw usage(
      `${top.file} has no parameter ${stray}; it declares ${Object.keys(values).join(', ') || 'none'}`,
    );
  }
  return Object.fromEntries(
    Object.entries(values).filter(([name]) => !Object.hasOwn(timeParam, name)),
  );
}

/** A folder in the source tree is somewhere else in a pod. */
function mappingsOf(mappings: Record<string, string>, root: string) {
  const inPod = (target: string) => {
    const relative = relativeTo(root, target);
    return target.includes('://') || isOutside(relative)
      ? target
      : path.posix.join(SOURCE_ROOT, relative);
  };
  return Object.fromEntries(
    Object.entries(mappings).map(([prefix, target]) => [prefix, inPod(target)]),
  );
}

function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

function secretOf(name: string, stringData: Record<string, string>) {
  return unlessEmpty(stringData)
    ? [{ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData }]
    : [];
}

function resourceOf(
  name: string,
  job: object,
  { schedule, timeZone, timeParam = {} }: ManifestFlags,
) {
  const timeParameters = unlessEmpty(Object.entries(timeParam).map(toTimeParameter));
  if (timeParameters && !schedule) throw usage('--time-param needs --schedule');
  const kind = schedule ? 'EtlSchedule' : 'EtlJob';
  const spec = schedule
    ? { schedule, timeZone, timeParameters, template: { spec: job } }
    : { ...job, timeZone };
  const [fault] = readRunSpec({
    kind,
    object: JSON.parse(JSON.stringify({ spec })) as object,
  }).faults;
  if (fault) throw usage(`${fault.path.join('.')}: ${fault.message}`);
  return { apiVersion: `${GROUP}/${API_VERSION}`, kind, metadata: { name }, spec };
}
