import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EtlJobStatus } from '../../operator/api/etljob-status.js';
import { failed, messageOf } from '../../runner/errors.js';
import type { Cluster } from './connect.js';
import { NamedJob, POLL_MS } from './named-job.js';
import { PodLogs, type LogOutput } from './pod-logs.js';

export interface LogFlags {
  namespace?: string;
  follow?: boolean;
  archive?: boolean;
}

export async function showLogs(name: string, flags: LogFlags): Promise<void> {
  // As in `samovar logs NAME | head`.
  process.stdout.on('error', () => process.exit());
  const output = { stream: process.stdout, remarks: process.stderr };
  if (name.startsWith('s3://')) return printArchive(name, output);
  const named = await NamedJob.open(name, flags.namespace);
  const { metadata, status } = await named.read();
  const hasEnded = status.finishedAt && status.observedGeneration === metadata.generation;
  if (flags.follow && !hasEnded) return follow(named, output);
  return printLog(named.cluster, status, output, flags.archive);
}

/** Prints the log as it stands: from the pods, or from the archive once some of them are gone. */
export async function printLog(
  cluster: Cluster,
  status: EtlJobStatus,
  output: LogOutput,
  fromArchive?: boolean,
): Promise<void> {
  const remark = (text: string) => void output.remarks.write(`${text}\n`);
  if (!status.run) return remark(`No run has begun: ${status.message ?? 'it is new'}`);

  const logs = new PodLogs(cluster, output);
  const pods = await logs.list(status.run.id);
  const gone = podsNamedIn(status).filter(({ pod }) => !pods.some((one) => one.name === pod));
  const isPartial = gone.length > 0 || !pods.some((pod) => pod.role === 'prepare');
  const hasLostPods = status.finishedAt && isPartial;
  if (fromArchive && !status.logArchive)
    throw failed('the run has no archive; see spec.logArchive');
  if (status.logArchive && (fromArchive ?? hasLostPods)) {
    return printArchive(status.logArchive, output).catch((error: unknown) => {
      printTails(gone, output);
      throw error;
    });
  }
  for (const pod of pods) await logs.print(pod);
  printTails(gone, output);
  if (hasLostPods) remark('Some pods are gone; spec.logArchive would keep their logs.');
}

async function follow(named: NamedJob, output: LogOutput): Promise<void> {
  const logs = new PodLogs(named.cluster, output);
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
    printTails(unread, output);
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

function printTails(pods: { pod: string; logTail?: string }[], { stream }: LogOutput): void {
  for (const { pod, logTail } of pods) {
    if (logTail) stream.write(`==> ${pod} (gone; its last lines) <==\n${logTail}\n`);
  }
}

/** Its objects are named after the time of their first line. */
async function printArchive(url: string, { stream }: LogOutput): Promise<void> {
  const { resolveFile } = await import('../../runner/files/resolve.js');
  try {
    const parts = (await resolveFile(url, {}).list()).filter(({ kind }) => kind === 'file');
    if (parts.length === 0) throw failed('it holds no log');
    for (const { file } of parts) await pipeline(await file.read(), stream, { end: false });
  } catch (error) {
    throw failed(`cannot read the archive ${url}: ${messageOf(error)}`);
  }
}
