import fs from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DescMessage, MessageShape } from '@bufbuild/protobuf';
import { OrderSchema } from '../../proto/generated/samovar/v1/control_pb.js';
import { SamovarError } from '../errors.js';
import { BadObject } from '../transport/control/run-objects.js';
import { RunStore, type Topic } from '../transport/control/run-store.js';
import { connectToNats } from '../transport/nats/connect.js';
import { ACCESS_KEY, MOUNTS, type RunAccess } from './layout.js';
import type { PodLog } from './pod-log.js';
import { Sealer } from './sealing.js';
import type { Secrets } from './secrets.js';

/** How long NATS may be away before the pod gives up. */
const PATIENCE_MS = 90_000;
const RETRY_MS = 1000;
const POLL_MS = 5000;

/** What the operator made this pod for. */
export interface PodTask {
  name: string;
  run: string;
  attempt: string;
  fragment?: number;
  shared?: boolean;
}

/** Tries again while NATS is away. The work must be safe to repeat. */
export async function persistently<T>(work: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(RETRY_MS)) {
    try {
      return await work();
    } catch (error) {
      const isLocal = error instanceof Error && 'syscall' in error;
      const isFinal = isLocal || error instanceof SamovarError || error instanceof BadObject;
      if (isFinal || Date.now() > deadline) throw error;
    }
  }
}

interface Voice {
  secrets: Secrets;
  log: PodLog;
}

/** A pod's line to its run. */
export class Session {
  readonly task: PodTask;
  readonly access: RunAccess;
  readonly store: RunStore;
  readonly secrets: Secrets;
  readonly log: PodLog;
  readonly sealer: Sealer;
  /** Aborted by SIGTERM, by the operator's order to end, and when the run's data is gone. */
  readonly signal: AbortSignal;

  constructor(task: PodTask, access: RunAccess, store: RunStore, voice: Voice, stop: AbortSignal) {
    this.task = task;
    this.access = access;
    this.store = store;
    this.secrets = voice.secrets;
    this.log = voice.log;
    this.sealer = new Sealer(access.sealingKey, voice.secrets, store.objects);
    const dismissal = new AbortController();
    this.signal = AbortSignal.any([stop, dismissal.signal]);
    this.awaitValue('order', task.name, OrderSchema, (order) => order.attempt === '').then(
      () => dismissal.abort(new Error('stopped by the operator')),
      (error: unknown) => dismissal.abort(error),
    );
  }

  static async open(task: PodTask, voice: Voice, stop: AbortSignal): Promise<Session> {
    const text = await fs.readFile(`${MOUNTS.access}/${ACCESS_KEY}`, 'utf8');
    const access = JSON.parse(text) as RunAccess;
    const options = {
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
      ignoreAuthErrorAbort: true,
    };
    const connection = await persistently(() =>
      connectToNats(access.nats, options).catch((error: Error) => {
        // As a plain error, it is tried again.
        throw stop.aborted ? error : new Error(error.message);
      }),
    );
    return new Session(task, access, new RunStore(connection, task.run), voice, stop);
  }

  /** Waits until a key holds a value that passes the test. It rejects once `signal` is aborted. */
  async awaitValue<Schema extends DescMessage>(
    topic: Topic,
    key: string,
    schema: Schema,
    isWanted: (value: MessageShape<Schema>) => boolean = () => true,
    signal = this.signal,
  ): Promise<MessageShape<Schema>> {
    let news = new AbortController();
    const wake = () => news.abort();
    const unlisten = this.store.listen(topic, key, wake);
    signal.addEventListener('abort', wake);
    try {
      for (; ; news = new AbortController()) {
        signal.throwIfAborted();
        const value = await this.store.read(topic, key, schema).catch(unlessGone);
        if (value && isWanted(value)) return value;
        await sleep(POLL_MS, undefined, { signal: news.signal }).catch(() => undefined);
      }
    } finally {
      unlisten();
      signal.removeEventListener('abort', wake);
    }
  }
}

/** A server that does not answer may yet come back with the run's data. */
function unlessGone(error: unknown): undefined {
  if (error instanceof BadObject) throw error;
  return undefined;
}
