import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EtlJobStatus } from '../../operator/api/etljob-status.js';
import { failed, messageOf } from '../../runner/errors.js';
import { NamedJob, POLL_MS } from './named-job.js';
import { PodLogs } from './pod-logs.js';

export interface LogFlags {
  namespace?: string;
  follow?: boolean;
  archive?: boolean;
}

export async function showLogs(name: string, flags: LogFlags): Promise<void> {
  // As in `samovar logs NAME | head`.
  process.stdout.on('error', () => process.exit());
  if (name.startsWith('s3://')) return printArchive(name);
  const named = await NamedJob.open(name, flags.namespace);
  const { metadata, status } = await named.read();
  const logs = new PodLogs(named.cluster);
  const hasEnded = status.finishedAt && status.observedGeneration === metadata.generation;
  if (flags.follow && !hasEnded) return follow(named, logs);
  if (!status.run) return console.error(`No run has begun: ${status.message ?? 'it is new'}`);

  const pods = await logs.list(status.run.id);
  const gone = podsNamedIn(status).filter(({ pod }) => !pods.some((one) => one.name === pod));
  const isPartial = gone.length > 0 || !pods.some((pod) => pod.role === 'prepare');
  if (flags.archive && !status.logArchive)
    throw failed('the run has no archive; see spec.logArchive');
  if (status.logArchive && (flags.archive ?? (hasEnded && isPartial))) {
    return printArchive(status.logArchive).catch((error: unknown) => {
      printTails(gone);
      throw error;
    });
  }
  for (const pod of pods) await logs.print(pod);
  printTails(gone);
  if (hasEnded && isPartial)
    console.error('Some pods are gone; spec.logArchive would keep their logs.');
}

async function follow(named: NamedJob, logs: PodLogs): Promise<void> {
  for (; ; await sleep(POLL_MS)) {
    const { metadata, status } = await named.read();
    if (status.observedGeneration !== metadata.generation) continue;
    const pods = status.run ? await logs.list(status.run.id) : [];
    for (const pod of pods) await logs.follow(pod);
    if (!status.finishedAt) continue;
    await logs.drain();
    // A short pod can report, and so end the run, before it is seen to have started.
    const unread = podsNamedIn(status).filter(({ pod }) => !logs.hasOpened(pod));
    if (unread.some(({ pod }) => pods.some((one) => one.name === pod && !one.trouble))) continue;
    printTails(unread);
    return console.error(`${status.phase}: ${status.message}`);
  }
}

function podsNamedIn({ entries = [], failure }: EtlJobStatus) {
  const tails = new Map<string, string | undefined>();
  for (const { pod, logTail } of [...entries, failure ?? {}]) {
    if (pod) tails.set(pod, logTail ?? tails.get(pod));
  }
  return [...tails].map(([pod, logTail]) => ({ pod, logTail }));
}

function printTails(pods: { pod: string; logTail?: string }[]): void {
  for (const { pod, logTail } of pods) {
    if (logTail) console.log(`==> ${pod} (gone; its last lines) <==\n${logTail}`);
  }
}

/** Its objects are named after the time of their first line. */
async function printArchive(url: string): Promise<void> {
  const { resolveFile } = await import('../../runner/files/resolve.js');
  try {
    const parts = (await resolveFile(url, {}).list()).filter(({ kind }) => kind === 'file');
    if (parts.length === 0) throw failed('it holds no log');
    for (const { file } of parts) await pipeline(await file.read(), process.stdout, { end: false });
  } catch (error) {
    throw failed(`cannot read the archive ${url}: ${messageOf(error)}`);
  }
}
