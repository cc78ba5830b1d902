import { ETL_JOBS, type EtlJob } from '../../api/etljob.js';
import { ANNOTATIONS } from '../../api/names.js';
import { pendingNotice } from '../../notices/due.js';
import { sendNotice } from '../../notices/send.js';
import type { Pass } from './pass.js';

/** Follows the stored status: tells the webhook, once, that the run has ended or is overdue. */
export async function notify(pass: Pass): Promise<void> {
  const { job, services } = pass;
  const pending = pendingNotice(job);
  if (!pending || !pass.hasReached(pending.at)) return;
  await sendNotice(services, { resource: ETL_JOBS, object: job, spec: job.spec }, pending.notice);
  const jobs = services.client.collection<EtlJob>(ETL_JOBS, pass.namespace);
  const annotations = { [ANNOTATIONS.notified]: pending.notice.key };
  Object.assign(job, await jobs.patchMetadata(job, { annotations }));
}
