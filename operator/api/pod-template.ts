import { z } from 'zod';
import {
  exactlyOneOf,
  keyedBy,
  keyReference,
  objectName,
  passedOn,
  reference,
  rule,
  text,
  textMap,
} from './kind.js';

const quantities = (description: string) =>
  z
    .record(z.string(), z.custom<string | number>().meta({ 'x-kubernetes-int-or-string': true }))
    .describe(description);

export const resources = z.object({
  requests: quantities('What the pod is sure to get, such as `cpu` and `memory`.').optional(),
  limits: quantities('The most that it may use. Sorts spill to stay under `memory`.').optional(),
});

export const secretOrConfigMapKey = {
  secretKeyRef: keyReference('A key of a Secret.').optional(),
  configMapKeyRef: keyReference('A key of a ConfigMap.').optional(),
};

export const secretOrConfigMap = z
  .object({
    secretRef: reference('Every key of a Secret.').optional(),
    configMapRef: reference('Every key of a ConfigMap.').optional(),
  })
  .meta(exactlyOneOf('secretRef', 'configMapRef'));

const environmentVariable = z.object({
  name: text("The variable's name."),
  value: text('Its value.').optional(),
  valueFrom: z
    .object({ ...secretOrConfigMapKey, fieldRef: passedOn('A field of the pod.').optional() })
    .meta({
      description: 'Where its value comes from.',
      ...exactlyOneOf('secretKeyRef', 'configMapKeyRef', 'fieldRef'),
    })
    .optional(),
});

const volumeSources = {
  persistentVolumeClaim: passedOn('As in a pod.').optional(),
  configMap: passedOn('As in a pod.').optional(),
  secret: passedOn('As in a pod.').optional(),
  emptyDir: passedOn('As in a pod. What is written there ends with each pod.').optional(),
  ephemeral: passedOn('As in a pod. What is written there ends with each pod.').optional(),
  csi: passedOn('As in a pod.').optional(),
  projected: passedOn('As in a pod.').optional(),
};

const volume = z
  .object({
    name: z
      .string()
      .max(63)
      .meta({
        description: "The volume's name.",
        ...rule("!self.startsWith('samovar-')", 'names that start with samovar- are reserved'),
      }),
    ...volumeSources,
  })
  .meta(exactlyOneOf(...Object.keys(volumeSources)));

const volumeMount = z.object({
  name: text('The volume.'),
  mountPath: z
    .string()
    .max(1024)
    .meta({
      description: 'Where it is mounted: an absolute path outside `/kettle` and `/samovar`.',
      ...rule(
        "self.startsWith('/') && !self.matches('^/(kettle|samovar|tmp)(/|$)')",
        'must be an absolute path outside /kettle, /samovar and /tmp',
      ),
    }),
  subPath: text('Mount only this path of the volume.').optional(),
  readOnly: z.boolean().optional().describe('Refuse writes.'),
});

const userId = (description: string) => z.int32().min(1).describe(description);

const securityContext = z.object({
  runAsUser: userId('Default: 65532.').optional(),
  runAsGroup: userId('Default: 65532.').optional(),
  fsGroup: userId('The group that owns mounted volumes. Default: 65532.').optional(),
  supplementalGroups: z.array(userId('A group.')).optional().describe('Further groups.'),
});

export const podTemplate = z.object({
  labels: textMap('Further labels.').optional(),
  annotations: textMap('Further annotations.').optional(),
  image: text("An image built on Samovar's, of the operator's release.").optional(),
  imagePullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']).optional().describe('As in a pod.'),
  imagePullSecrets: z.array(reference('A Secret.')).optional().describe('As in a pod.'),
  resources: resources.optional().describe("Of each pod. Default: the chart's `runner.resources`."),
  serviceAccountName: objectName('For cloud identities. Its token is not mounted.').optional(),
  env: z.array(environmentVariable).max(256).optional().describe('Environment variables.'),
  envFrom: z.array(secretOrConfigMap).max(32).optional().describe('Environment variables.'),
  volumes: z
    .array(volume)
    .max(64)
    .meta({ description: 'Volumes of the kinds that `restricted` allows.', ...keyedBy('name') })
    .optional(),
  volumeMounts: z.array(volumeMount).max(64).optional().describe('Where the volumes go.'),
  nodeSelector: textMap('As in a pod.').optional(),
  affinity: passedOn('As in a pod.').optional(),
  tolerations: z.array(passedOn('A toleration.')).optional().describe('As in a pod.'),
  hostAliases: z.array(passedOn('An alias.')).optional().describe('As in a pod.'),
  priorityClassName: objectName('As in a pod.').optional(),
  securityContext: securityContext.optional().describe('Whom the pods run as; never root.'),
});

export type PodTemplate = z.infer<typeof podTemplate>;
export type Resources = z.infer<typeof resources>;
