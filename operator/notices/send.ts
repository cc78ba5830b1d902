import type { V1EnvVar, V1JobSpec } from '@kubernetes/client-node';
import type { EtlJobSpec } from '../api/etljob-spec.js';
import { GROUP, LABELS, labelValue, shortHash, uniqueName } from '../api/names.js';
import type { PodTemplate } from '../api/pod-template.js';
import { hasStatus } from '../kube/api-error.js';
import type { KubeClient } from '../kube/client.js';
import type { Draft, KubeObject, Resource } from '../kube/collection.js';
import { emitEvent } from '../kube/events.js';
import { buildErrandPod } from '../pods/errand.js';
import { NOTICE_VARIABLES, type WebhookNotice } from './webhook-notice.js';

const JOBS = { apiVersion: 'batch/v1', kind: 'Job', plural: 'jobs' };
const NOTICE_LABEL = `${GROUP}/notice`;

/** Kubernetes waits 10 s after the first failure, and twice as long each time: 40 minutes in all. */
const RETRIES = 10;
const DEADLINE_SECONDS = 86_400;
const KEPT_SECONDS = 6 * 3600;

const VERBS = {
  Failed: 'failed',
  Missed: 'was missed',
  Overdue: 'is overdue',
  Succeeded: 'succeeded',
};

interface Job extends KubeObject {
  spec: V1JobSpec;
}

export interface Subject {
  resource: Resource;
  object: KubeObject;
  spec: EtlJobSpec;
}

/**
 * Hands a notice to a Job in the user's namespace. So the operator reads no Secret, and a URL gets
 * no further than the user's own pods do. It is safe to repeat.
 */
export async function sendNotice(
  { client, podDefaults }: { client: KubeClient; podDefaults: PodTemplate },
  subject: Subject,
  notice: WebhookNotice,
): Promise<void> {
  const { resource, object } = subject;
  try {
    const jobs = client.collection<Job>(JOBS, object.metadata.namespace);
    await jobs.create(buildNoticeJob(subject, podDefaults, notice));
  } catch (error) {
    if (!hasStatus(error, 400, 422)) throw error;
    const message = `The notice cannot be sent: ${error.message}`;
    await emitEvent(client, resource, object, { type: 'Warning', reason: 'NoticeFailed', message });
  }
}

/** It has no owner, so that it outlives what it tells of. */
export function buildNoticeJob(
  { object, spec }: Subject,
  defaults: PodTemplate,
  { key, ...notice }: WebhookNotice,
): Draft<Job> {
  const { name, namespace, uid } = object.metadata;
  const identity = `${uid}/${key}`;
  const text = `${namespace}/${name} ${VERBS[notice.event]}: ${notice.cause}`;
  const body = { id: shortHash(identity, 20), text, namespace, ...notice };
  const { url, secretKeyRef } = spec.notify!.webhook;
  // The image, Secrets, volumes and nodes of the run are left out: they may be why it failed.
  const { labels, annotations, tolerations, hostAliases, env = [] } = spec.podTemplate ?? {};
  const variables: V1EnvVar[] = [
    ...env.filter((one) => /^(https?|no)_proxy$/i.test(one.name) && !one.valueFrom),
    { name: NOTICE_VARIABLES.body, value: literal(JSON.stringify(body)) },
    url
      ? { name: NOTICE_VARIABLES.url, value: literal(url) }
      : { name: NOTICE_VARIABLES.url, valueFrom: { secretKeyRef } },
  ] as V1EnvVar[];
  const mark = { [NOTICE_LABEL]: notice.event };
  // A NetworkPolicy that finds runner pods by these labels must find this one too.
  const asRunner = {
    [LABELS.job]: labelValue(name),
    [LABELS.run]: 'notice',
    [LABELS.role]: 'notice',
  };
  return {
    metadata: { name: uniqueName([name, 'notice'], identity), labels: mark },
    spec: {
      backoffLimit: RETRIES,
      activeDeadlineSeconds: DEADLINE_SECONDS,
      ttlSecondsAfterFinished: KEPT_SECONDS,
      template: {
        metadata: { labels: { ...labels, ...asRunner, ...mark }, annotations },
        spec: buildErrandPod({ ...defaults, tolerations, hostAliases }, ['notify'], variables),
      },
    },
  };
}

/** Kubernetes would replace `$(NAME)` in a value. */
function literal(text: string): string {
  return text.replaceAll('$', () => '$$');
}
