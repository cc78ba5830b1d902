import type { V1Container, V1EnvVar, V1PodSpec, V1Volume } from '@kubernetes/client-node';
import { SIDECAR_SCRIPT } from '../../runner/pod/command/sidecar.js';
import { FOLDERS, MOUNTS, RUN_ROOT } from '../../runner/pod/layout.js';
import type { EtlJobSpec } from '../api/etljob-spec.js';
import { ETL_JOBS } from '../api/etljob.js';
import { ANNOTATIONS, LABELS, labelValue, uniqueName } from '../api/names.js';
import type { PodTemplate, Resources } from '../api/pod-template.js';
import { ownedBy, type Draft, type KubeObject } from '../kube/collection.js';
import { mountInputs, runInputs, sourceInputs } from './inputs.js';
import { COMMAND_CONTAINER, CONTAINER, GRACE_SECONDS, type Pod } from './pod-state.js';

const RUNNER_USER = 65532;
const ROOT_VOLUME = 'samovar-root';

export const CONTAINER_SECURITY = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ['ALL'] },
};

export interface PodRequest {
  name: string;
  role: 'prepare' | 'entry' | 'steps';
  run: string;
  attempt: string;
  /** The name of its entry. */
  entry?: string;
  /** For the role `steps`: which fragment it runs, and the names of that one's steps. */
  fragment?: { number: number; title: string };
  /** After its attempt it waits for another. */
  shared?: boolean;
  resources?: Resources;
  /** The user's own, in which its entry's command runs. That container gets the `resources`. */
  commandImage?: string;
}

export function accessSecretName(job: KubeObject, run: string): string {
  return uniqueName([job.metadata.name, 'access'], run);
}

/** It meets the `restricted` Pod Security level, and has no Kubernetes token. */
export function buildRunnerPod(
  job: KubeObject,
  spec: EtlJobSpec,
  defaults: PodTemplate,
  request: PodRequest,
): Draft<Pod> {
  const template = templateOf(defaults, spec.podTemplate);
  const { name, role, run, attempt, entry, fragment } = request;
  const { volumes, mounts } = storageOf(job, spec, request);
  const container: V1Container = {
    ...containerOf(spec, template, request),
    volumeMounts: [...mounts, ...(template.volumeMounts ?? [])],
  };
  return {
    metadata: {
      name,
      labels: {
        ...template.labels,
        [LABELS.job]: labelValue(job.metadata.name),
        [LABELS.run]: run,
        [LABELS.attempt]: attempt,
        [LABELS.role]: role,
        ...(entry && { [LABELS.entry]: labelValue(entry) }),
      },
      annotations: {
        // A cluster that scales down should wait, since an evicted pod's attempt is lost.
        'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false',
        ...template.annotations,
        [ANNOTATIONS.title]: fragment?.title ?? entry ?? role,
      },
      ownerReferences: ownedBy(ETL_JOBS, job),
    },
    spec: {
      ...podSettingsOf(template),
      initContainers: request.commandImage ? [sidecarOf(container, request)] : undefined,
      containers: [container],
      volumes: [...volumes, ...((template.volumes ?? []) as V1Volume[])],
    },
  };
}

/** Each field replaces the default, but for `env`, where each variable does. */
function templateOf(defaults: PodTemplate, own: PodTemplate = {}): PodTemplate {
  const variables = [...(defaults.env ?? []), ...(own.env ?? [])];
  const env = [...new Map(variables.map((variable) => [variable.name, variable])).values()];
  return { ...defaults, ...own, env };
}

/** As a sidecar it has started before the runner does, and is ended when the runner ends. */
function sidecarOf(runner: V1Container, { commandImage, resources }: PodRequest): V1Container {
  return {
    ...runner,
    name: COMMAND_CONTAINER,
    image: commandImage,
    restartPolicy: 'Always',
    command: ['sh', '-c', SIDECAR_SCRIPT],
    args: undefined,
    resources: (resources as V1Container['resources']) ?? runner.resources,
    volumeMounts: runner.volumeMounts?.filter(({ mountPath }) => mountPath !== MOUNTS.access),
  };
}

export function podSettingsOf(template: PodTemplate): Partial<V1PodSpec> {
  const { serviceAccountName, imagePullSecrets, nodeSelector, priorityClassName } = template;
  return {
    restartPolicy: 'Never',
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    terminationGracePeriodSeconds: GRACE_SECONDS,
    serviceAccountName,
    imagePullSecrets,
    nodeSelector,
    priorityClassName,
    affinity: template.affinity,
    tolerations: template.tolerations,
    hostAliases: template.hostAliases as V1PodSpec['hostAliases'],
    securityContext: {
      runAsUser: RUNNER_USER,
      runAsGroup: RUNNER_USER,
      fsGroup: RUNNER_USER,
      ...template.securityContext,
      fsGroupChangePolicy: 'OnRootMismatch',
      runAsNonRoot: true,
      seccompProfile: { type: 'RuntimeDefault' },
    },
  };
}

function containerOf(spec: EtlJobSpec, template: PodTemplate, request: PodRequest): V1Container {
  const { name, run, attempt, fragment, shared, role } = request;
  const ownResources = request.commandImage ? undefined : request.resources;
  const home = `${RUN_ROOT}/${FOLDERS.home}`;
  const fixed = { HOME: home, KETTLE_HOME: home, TMPDIR: '/tmp', TZ: spec.timeZone ?? 'UTC' };
  const bucketSecret = role === 'prepare' && spec.source.s3?.secretRef;
  return {
    name: CONTAINER,
    image: template.image,
    imagePullPolicy: template.imagePullPolicy,
    command: ['samovar', 'pod'],
    args: [
      ...[`--name=${name}`, `--run=${run}`, `--attempt=${attempt}`],
      ...(fragment ? [`--fragment=${fragment.number}`] : []),
      ...(shared ? ['--shared'] : []),
    ],
    env: [
      ...Object.entries(fixed).map(([variable, value]) => ({ name: variable, value })),
      ...((template.env ?? []) as V1EnvVar[]),
    ],
    envFrom: [...(template.envFrom ?? []), ...(bucketSecret ? [{ secretRef: bucketSecret }] : [])],
    resources: (ownResources ?? template.resources) as V1Container['resources'],
    // This brings the last lines of a killed pod's log, with no right to read logs.
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: CONTAINER_SECURITY,
  };
}

function storageOf(job: KubeObject, spec: EtlJobSpec, { run, role }: PodRequest) {
  const inputs = mountInputs([
    ...runInputs(spec),
    ...(role === 'prepare' ? sourceInputs(spec) : []),
  ]);
  const { workspace } = spec;
  const root = workspace?.subPath ?? (workspace ? `${job.metadata.name}/${run}` : 'run');
  const rootSource = workspace
    ? { persistentVolumeClaim: { claimName: workspace.claimName } }
    : { emptyDir: {} };
  return {
    volumes: [
      { name: ROOT_VOLUME, ...rootSource },
      { name: 'samovar-scratch', emptyDir: {} },
      { name: 'samovar-access', secret: { secretName: accessSecretName(job, run) } },
      ...inputs.volumes,
    ],
    mounts: [
      { name: ROOT_VOLUME, mountPath: RUN_ROOT, subPath: root },
      { name: ROOT_VOLUME, mountPath: '/tmp', subPath: `${root}/${FOLDERS.tmp}` },
      { name: 'samovar-scratch', mountPath: MOUNTS.scratch },
      { name: 'samovar-access', mountPath: MOUNTS.access, readOnly: true },
      ...inputs.mounts,
    ],
  };
}
