import type { V1EnvVar, V1PodSpec } from '@kubernetes/client-node';
import type { PodTemplate } from '../api/pod-template.js';
import { CONTAINER_SECURITY, podSettingsOf } from './runner-pod.js';

const RESOURCES = { requests: { cpu: '10m', memory: '64Mi' }, limits: { memory: '256Mi' } };

/** A pod that runs one short `samovar` command, and no Kettle file. */
export function buildErrandPod(template: PodTemplate, args: string[], env: V1EnvVar[]): V1PodSpec {
  return {
    ...podSettingsOf(template),
    containers: [
      {
        name: args[0],
        image: template.image,
        imagePullPolicy: template.imagePullPolicy,
        command: ['samovar'],
        args,
        env,
        resources: RESOURCES,
        terminationMessagePolicy: 'FallbackToLogsOnError',
        securityContext: CONTAINER_SECURITY,
      },
    ],
  };
}
