import type { EtlJob } from '../api/etljob.js';
import { REPLACED, RUN_ANNOTATIONS } from '../api/etlschedule.js';
import { ANNOTATIONS } from '../api/names.js';
import { isWanted, type WebhookNotice } from './webhook-notice.js';

type Occasion = Pick<WebhookNotice, 'event' | 'cause' | 'failure'> & { at: number };

/** The notice that an EtlJob has yet to send. Its time may be still to come. */
export function pendingNotice(job: EtlJob): { notice: WebhookNotice; at: number } | undefined {
  const occasion = job.status.finishedAt ? endOf(job) : latenessOf(job);
  if (!occasion || !isWanted(job.spec.notify, occasion.event)) return undefined;
  const { name, annotations = {} } = job.metadata;
  const { at, ...facts } = occasion;
  const key = `${occasion.event} ${new Date(at).toISOString()}`;
  if (annotations[ANNOTATIONS.notified] === key) return undefined;
  const schedule = annotations[RUN_ANNOTATIONS.schedule];
  const tick = annotations[RUN_ANNOTATIONS.tick];
  return { at, notice: { ...facts, key, job: name, schedule, tick } };
}

export function wasReplaced({ status }: EtlJob): boolean {
  return (
    status.failure?.reason === 'Stopped' && Boolean(status.handled?.stop?.startsWith(REPLACED))
  );
}

function endOf(job: EtlJob): Occasion | undefined {
  const { finishedAt, failure, message = '' } = job.status;
  if (wasReplaced(job)) return undefined;
  const ending = { at: Date.parse(finishedAt!), cause: message };
  if (!failure) return { ...ending, event: 'Succeeded' };
  // A log may quote rows, which should not leave the cluster.
  const place = { ...failure, logTail: undefined };
  return { ...ending, event: 'Failed', failure: place };
}

/** Time spent waiting counts, and a retry by hand starts the count again. */
function latenessOf({ spec, status }: EtlJob): Occasion | undefined {
  const seconds = spec.notify?.overdueSeconds;
  const underWay = status.conditions?.find(({ type }) => type === 'Reconciling');
  if (!seconds || !underWay) return undefined;
  const at = Date.parse(underWay.lastTransitionTime) + seconds * 1000;
  return { event: 'Overdue', at, cause: `It has not ended after ${seconds} s. ${status.message}` };
}
