import type { V1CronJobSpec } from '@kubernetes/client-node';
import { SCHEDULE_DEFAULTS } from '../../api/etlschedule-spec.js';
import { ETL_SCHEDULES, SCHEDULE_LABEL } from '../../api/etlschedule.js';
import { GROUP, labelValue, shortHash, slug } from '../../api/names.js';
import { hasStatus } from '../../kube/api-error.js';
import type { KubeClient } from '../../kube/client.js';
import { ownedBy, type Draft, type KubeObject } from '../../kube/collection.js';
import { buildErrandPod } from '../../pods/errand.js';
import type { OperatorSettings } from '../../settings.js';
import type { Review } from './review.js';
import type { Standing } from './summary.js';

export const CRON_JOBS = { apiVersion: 'batch/v1', kind: 'CronJob', plural: 'cronjobs' };
const ACCOUNTS = { apiVersion: 'v1', kind: 'ServiceAccount', plural: 'serviceaccounts' };
const RBAC = 'rbac.authorization.k8s.io';
const BINDINGS = { apiVersion: `${RBAC}/v1`, kind: 'RoleBinding', plural: 'rolebindings' };

const SPEC_HASH = `${GROUP}/spec-hash`;
const LONGEST_NAME = 52;
const RETRY_MS = 30_000;

export interface CronJob extends KubeObject {
  spec: V1CronJobSpec;
}

interface RoleBinding extends KubeObject {
  roleRef: object;
  subjects: object[];
}

/** Makes the CronJob match the schedule, or says why it cannot. */
export async function ensureCronJob(
  client: KubeClient,
  settings: OperatorSettings,
  review: Review,
): Promise<Standing | undefined> {
  const { namespace, uid } = review.schedule.metadata;
  const cronJobs = client.collection<CronJob>(CRON_JOBS, namespace);
  const wanted = buildCronJob(review, settings);
  const found = await cronJobs.get(wanted.metadata.name!);
  const refusal = (message: string): Standing => {
    review.hasReached(review.now + RETRY_MS);
    return { type: 'Stalled', reason: 'CronJobRefused', message };
  };
  if (found && !found.metadata.ownerReferences?.some((owner) => owner.uid === uid)) {
    return refusal(`There is another CronJob named ${found.metadata.name}`);
  }
  if (found && isCurrent(found, wanted)) return undefined;
  try {
    await ensureSubmitter(client, settings, namespace);
    if (found)
      await cronJobs.replace({
        ...found,
        ...wanted,
        metadata: { ...found.metadata, ...wanted.metadata },
      });
    else await cronJobs.create(wanted);
    return undefined;
  } catch (error) {
    if (!hasStatus(error, 400, 403, 422)) throw error;
    return refusal(error.message);
  }
}

/** The API server adds defaults, so only what a person is apt to edit is compared. */
function isCurrent(found: CronJob, wanted: Draft<CronJob>): boolean {
  const fields = ['schedule', 'timeZone', 'suspend'] as const;
  return (
    found.metadata.annotations?.[SPEC_HASH] === wanted.metadata.annotations![SPEC_HASH] &&
    fields.every((field) => found.spec[field] === wanted.spec[field])
  );
}

/** Its pod only submits a run, and ends: the concurrency policy is the controller's business. */
function buildCronJob({ schedule, timetable }: Review, settings: OperatorSettings): Draft<CronJob> {
  const { name, namespace } = schedule.metadata;
  const { startingDeadlineSeconds, suspend, template } = { ...SCHEDULE_DEFAULTS, ...schedule.spec };
  const labels = { [SCHEDULE_LABEL]: labelValue(name) };
  const jobName = { fieldRef: { fieldPath: "metadata.labels['job-name']" } };
  const pod = buildErrandPod(
    {
      ...settings.podDefaults,
      tolerations: template.spec.podTemplate?.tolerations,
      serviceAccountName: settings.submitter.account,
    },
    ['submit', `--schedule=${name}`, `--namespace=${namespace}`, '--job-name=$(JOB_NAME)'],
    [{ name: 'JOB_NAME', valueFrom: jobName }],
  );
  const spec: V1CronJobSpec = {
    schedule: timetable.cronJobLine,
    timeZone: timetable.zone.id,
    suspend: suspend ?? false,
    startingDeadlineSeconds,
    successfulJobsHistoryLimit: 1,
    failedJobsHistoryLimit: 1,
    jobTemplate: {
      metadata: { labels },
      spec: {
        activeDeadlineSeconds: startingDeadlineSeconds,
        template: { metadata: { labels }, spec: { ...pod, automountServiceAccountToken: true } },
      },
    },
  };
  return {
    metadata: {
      name:
        name.length <= LONGEST_NAME
          ? name
          : `${slug(name, LONGEST_NAME - 7)}-${shortHash(name, 6)}`,
      labels,
      annotations: { [SPEC_HASH]: shortHash(JSON.stringify(spec), 16) },
      ownerReferences: ownedBy(ETL_SCHEDULES, schedule),
    },
    spec,
  };
}

/** A chart can make the account only in its own namespace. All schedules of a namespace share it. */
async function ensureSubmitter(client: KubeClient, settings: OperatorSettings, namespace: string) {
  const { account: name, clusterRole } = settings.submitter;
  if (!clusterRole) return;
  await client.collection(ACCOUNTS, namespace).create({ metadata: { name } });
  await client.collection<RoleBinding>(BINDINGS, namespace).create({
    metadata: { name },
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: clusterRole },
    subjects: [{ kind: 'ServiceAccount', name, namespace }],
  });
}
