import path from 'node:path';
import type { EtlJobSpec } from '../../operator/api/etljob-spec.js';
import { javaDefaults, laidFilesOf, optionsOf } from '../../operator/pods/assignment.js';
import { inputOf, pathOf, runInputs, type Input } from '../../operator/pods/inputs.js';
import type { PodSurroundings } from '../../runner/check/pod-run.js';
import { cannotLoad } from '../../runner/errors.js';
import { loadEnvironment } from '../../runner/kettle/environment.js';
import { FOLDERS, RUN_ROOT } from '../../runner/pod/layout.js';
import { contentOf, describeInput, type Manifest } from './documents.js';
import { layFile } from './source-tree.js';

/** Runs `work` in a process that looks like a pod, so that this machine's settings play no part. */
export async function asInPod<T>(root: string, work: () => Promise<T>): Promise<T> {
  const [cwd, env] = [process.cwd(), process.env];
  const home = path.join(root, FOLDERS.home);
  process.env = { KETTLE_HOME: home };
  process.chdir(path.join(root, FOLDERS.source));
  try {
    return await work();
  } finally {
    process.chdir(cwd);
    process.env = env;
  }
}

/** Lays what the spec takes from Secrets and ConfigMaps under `root`. Call it in `asInPod`. */
export function stageSurroundings(spec: EtlJobSpec, all: Manifest[], root: string) {
  const unseen: PodSurroundings['unseen'] = { variables: [], connections: [] };
  const inputs = new Map(runInputs(spec).map((input) => [pathOf(input), input]));
  for (const [name, mounted] of Object.entries(laidFilesOf(spec))) {
    const input = inputs.get(mounted)!;
    const content = valueOf(input, all);
    if (content) layFile(root, name, content);
    else if (/(\.xml|jdbc\.properties)$/.test(name)) unseen.connections.push(describeInput(input));
    else if (name.endsWith('.properties')) unseen.variables.push(describeInput(input));
  }
  const variables: Record<string, string> = {};
  for (const input of (spec.variablesFrom ?? []).map(inputOf)) {
    const content = contentOf(input, all);
    if (!content) unseen.variables.push(describeInput(input));
    for (const [name, value] of content ?? []) variables[name] = value.toString();
  }
  const ofPod = { 'user.home': path.join(root, FOLDERS.home), 'java.io.tmpdir': '/tmp' };
  const given = { ...ofPod, ...variables, ...javaDefaults(spec), ...spec.variables };
  const pod: PodSurroundings = {
    options: stagedOptions(spec, all, root),
    root,
    keepsRoot: spec.workspace !== undefined,
    mounts: mountsOf(spec),
    unseen,
  };
  return { pod, environment: loadEnvironment(given) };
}

function valueOf(input: Input, all: Manifest[]): Buffer | undefined {
  const content = contentOf(input, all);
  if (content?.has(input.key!) === false) {
    throw cannotLoad(`${describeInput(input)} has no key ${input.key}`);
  }
  return content?.get(input.key!);
}

function stagedOptions(spec: EtlJobSpec, all: Manifest[], root: string) {
  const options = optionsOf(spec);
  const staged = (folder: string) => folder.replace(new RegExp(`^${RUN_ROOT}(?=/|$)`), () => root);
  const mappings = Object.entries({ [RUN_ROOT]: RUN_ROOT, ...options.pathMappings });
  const connections = (spec.connections ?? []).map((one) => {
    return [one.name, valueOf(inputOf(one), all)?.toString().trim() ?? ''] as const;
  });
  return {
    ...options,
    repositoryRoot: options.repositoryRoot && staged(options.repositoryRoot),
    pathMappings: Object.fromEntries(mappings.map(([prefix, folder]) => [prefix, staged(folder)])),
    connections: Object.fromEntries(connections),
  };
}

function mountsOf({ podTemplate = {} }: EtlJobSpec): PodSurroundings['mounts'] {
  return (podTemplate.volumeMounts ?? []).map(({ name, mountPath }) => {
    const volume = podTemplate.volumes?.find((one) => one.name === name);
    return { path: mountPath, lasts: Boolean(volume?.persistentVolumeClaim ?? volume?.csi) };
  });
}
