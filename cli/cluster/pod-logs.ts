import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Writable } from 'node:stream';
import { LABELS } from '../../operator/api/names.js';
import { hasStatus } from '../../operator/kube/api-error.js';
import type { Collection } from '../../operator/kube/collection.js';
import {
  CONTAINER,
  PODS,
  podStateOf,
  type Pod,
  type PodState,
} from '../../operator/pods/pod-state.js';
import { messageOf } from '../../runner/errors.js';
import type { Cluster } from './connect.js';

type RunPod = PodState & { role?: string };

export interface LogOutput {
  stream: Writable;
  remarks: Writable;
  /** How many of each pod's. Default: all. */
  lastLines?: number;
}

interface Reading {
  /** The time of the last line that was printed. */
  upTo: string;
  isComplete?: boolean;
  stream?: Promise<void>;
}

/** Prints the logs of a run's pods, with a heading wherever the pod changes. */
export class PodLogs {
  readonly #pods: Collection<Pod>;
  readonly #readings = new Map<string, Reading>();
  readonly #output: LogOutput;
  #lastPod?: string;

  constructor({ client, namespace }: Cluster, output: LogOutput) {
    this.#output = output;
    this.#pods = client.collection(PODS, namespace);
  }

  /** In the order of their attempts, since creation times are only to the second. */
  async list(run: string): Promise<RunPod[]> {
    const pods = await this.#pods.list({ labelSelector: `${LABELS.run}=${run}` });
    const { compare } = new Intl.Collator('en', { numeric: true });
    return pods
      .map((pod) => ({ ...podStateOf(pod), role: pod.metadata.labels![LABELS.role] }))
      .sort((a, b) => compare(`${a.attempt} ${a.role}`, `${b.attempt} ${b.role}`));
  }

  hasOpened(pod: string): boolean {
    return this.#readings.has(pod);
  }

  async print(pod: RunPod): Promise<void> {
    if (pod.stage !== 'starting') await this.#read(pod, { upTo: '' }, false);
  }

  /** Prints what is left of an ended pod's log, or opens a running pod's. Call it until the end. */
  async follow(pod: RunPod): Promise<void> {
    if (pod.stage === 'starting') return;
    const reading = this.#readings.get(pod.name) ?? { upTo: '' };
    this.#readings.set(pod.name, reading);
    if (reading.stream ?? reading.isComplete) return;
    reading.isComplete = pod.stage === 'ended';
    if (reading.isComplete) return this.#read(pod, reading, false);
    // A stream can break off, so each pod is read once more when it has ended.
    reading.stream = this.#read(pod, reading, true)
      .catch((error: unknown) =>
        console.error(`samovar: the log of ${pod.name}: ${messageOf(error)}`),
      )
      .finally(() => (reading.stream = undefined));
  }

  async drain(): Promise<void> {
    for (const { stream } of this.#readings.values()) await stream;
  }

  async #read({ name }: RunPod, reading: Reading, follow: boolean): Promise<void> {
    const printed = reading.upTo;
    const query = new URLSearchParams({
      container: CONTAINER,
      timestamps: 'true',
      follow: String(follow),
    });
    if (this.#output.lastLines) query.set('tailLines', String(this.#output.lastLines));
    if (printed) query.set('sinceTime', `${printed.slice(0, 19)}Z`);
    try {
      const input = await this.#pods.client.open(
        'GET',
        `${this.#pods.path}/${name}/log?${query.toString()}`,
      );
      for await (const line of createInterface({ input, crlfDelay: Infinity })) {
        // The kubelet's times have a fixed width, so they compare as text.
        const [stamp = '', time] = /^(\d{4}-\S+) /.exec(line) ?? [];
        if (time && time <= printed) continue;
        if (time && time > reading.upTo) reading.upTo = time;
        await this.#write(name, line.slice(stamp.length));
      }
    } catch (error) {
      // The pod is gone, or never had a container.
      if (!hasStatus(error, 400, 404)) throw error;
    }
  }

  async #write(pod: string, line: string): Promise<void> {
    const heading = pod === this.#lastPod ? '' : `==> ${pod} <==\n`;
    this.#lastPod = pod;
    const { stream } = this.#output;
    if (!stream.write(`${heading}${line}\n`)) await once(stream, 'drain');
  }
}
