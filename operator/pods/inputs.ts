import type { V1Volume, V1VolumeMount } from '@kubernetes/client-node';
import { MOUNTS } from '../../runner/pod/layout.js';
import type { EtlJobSpec } from '../api/etljob-spec.js';
import { shortHash } from '../api/names.js';

/** A Secret or ConfigMap, or one key of it, that a pod mounts. The operator reads none of them. */
export interface Input {
  kind: 'secret' | 'configMap';
  name: string;
  key?: string;
  items?: { key: string; path: string }[];
  optional?: boolean;
}

type Named = { name: string; key?: string };

interface Reference {
  secretRef?: Named;
  secretKeyRef?: Named;
  configMapRef?: Named;
  configMapKeyRef?: Named;
}

export function inputOf(reference: Reference): Input {
  const secret = reference.secretRef ?? reference.secretKeyRef;
  if (secret) return { kind: 'secret', ...secret };
  return { kind: 'configMap', ...(reference.configMapRef ?? reference.configMapKeyRef)! };
}

/** Where a pod finds it: a file if it is one key, and else a folder. */
export function pathOf(input: Input): string {
  return [folderOf(input), input.key].filter(Boolean).join('/');
}

/** What every pod of a run mounts. */
export function runInputs(spec: EtlJobSpec): Input[] {
  const { variablesFrom = [], files = [], connections = [] } = spec;
  const properties = [spec.kettleProperties ?? [], spec.jdbcProperties ?? []].flat();
  const references = [...variablesFrom, ...files, ...connections, ...properties];
  return [...references.map(inputOf), ...archiveInputs(spec), ...secretsOfTemplate(spec)];
}

export function archiveInputs({ logArchive }: EtlJobSpec): Input[] {
  return logArchive?.secretRef ? [inputOf({ secretRef: logArchive.secretRef })] : [];
}

/** What only the pod that fetches the source mounts. */
export function sourceInputs({ source: { configMap, git, s3 } }: EtlJobSpec): Input[] {
  if (configMap) return [{ kind: 'configMap', ...configMap }];
  const secretRef = (git ?? s3)?.secretRef;
  return secretRef ? [inputOf({ secretRef })] : [];
}

export function mountInputs(inputs: Input[]): { volumes: V1Volume[]; mounts: V1VolumeMount[] } {
  const distinct = [...new Map(inputs.map((input) => [volumeName(input), input]))];
  return {
    volumes: distinct.map(([name, input]) => ({ name, ...volumeSource(input) })),
    mounts: distinct.map(([name, input]) => ({ name, mountPath: folderOf(input), readOnly: true })),
  };
}

/** These are mounted only so that the runner knows their values, and can redact them. */
function secretsOfTemplate({ podTemplate = {} }: EtlJobSpec): Input[] {
  const { env = [], envFrom = [], volumes = [] } = podTemplate;
  const references: Reference[] = [...envFrom, ...env.flatMap((one) => one.valueFrom ?? [])];
  const secrets = references.filter((one) => one.secretRef ?? one.secretKeyRef).map(inputOf);
  const projected = volumes.flatMap(({ projected }) => [projected?.sources].flat());
  const names = [
    ...volumes.map(({ secret }) => secret?.secretName),
    ...projected.map((one) => (one as { secret?: Named } | undefined)?.secret?.name),
  ].filter((name) => typeof name === 'string');
  return [...secrets, ...names.map((name): Input => ({ kind: 'secret', name, optional: true }))];
}

function volumeSource({ kind, name, key, optional, ...input }: Input): Omit<V1Volume, 'name'> {
  const items = key ? [{ key, path: key }] : input.items;
  if (kind === 'secret') return { secret: { secretName: name, items, optional } };
  // Scripts among the files must be able to run.
  return { configMap: { name, items, defaultMode: 0o755 } };
}

function volumeName({ kind, name, key, items, optional }: Input): string {
  return `samovar-${shortHash(JSON.stringify([kind, name, key, items, optional]), 12)}`;
}

function folderOf(input: Input): string {
  return `${input.kind === 'secret' ? MOUNTS.secrets : MOUNTS.configMaps}/${volumeName(input)}`;
}
