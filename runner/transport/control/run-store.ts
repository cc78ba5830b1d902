import { randomUUID } from 'node:crypto';
import { fromBinary, toBinary, type DescMessage, type MessageShape } from '@bufbuild/protobuf';
import { NatsError, type JetStreamManager, type NatsConnection } from 'nats';
import { BadObject, RunObjects } from './run-objects.js';
import { creatingStream } from '../nats/create-stream.js';

const PREFIX = 'samovar.run';
const STREAM_NOT_FOUND = 10059;
const MESSAGE_NOT_FOUND = 10037;
const WRONG_LAST_SEQUENCE = 10071;
const TIMEOUT_MS = 10_000;

/**
 * A run's keys, each of which holds its last value. `claim` and `commit` are written only once.
 * Pods write `progress` and `report` for the operator, and `part` for the pod that planned them.
 */
export type Topic = 'claim' | 'commit' | 'order' | 'progress' | 'report' | 'part';

function isApiError(error: unknown, ...codes: number[]): boolean {
  return error instanceof NatsError && codes.includes(error.api_error?.err_code ?? 0);
}

function managerOf(connection: NatsConnection): Promise<JetStreamManager> {
  return connection.jetstreamManager({ checkAPI: false, timeout: TIMEOUT_MS });
}

/** Calls back with the id of each run in which a pod says something to the operator. */
export function onNews(connection: NatsConnection, listener: (run: string) => void): void {
  for (const topic of ['progress', 'report'] satisfies Topic[]) {
    connection.subscribe(`${PREFIX}.*.${topic}.*`, {
      callback: (error, message) => error ?? listener(message.subject.split('.')[2]),
    });
  }
}

/** Every stream of a run, its objects and rowsets included, has the run's id in its name. */
export async function deleteStreams(connection: NatsConnection, chosen: (name: string) => boolean) {
  const { streams } = await managerOf(connection);
  const names = [];
  for await (const name of streams.names()) if (chosen(name)) names.push(name);
  for (const name of names) {
    await streams.delete(name).catch((error: unknown) => {
      if (!isApiError(error, STREAM_NOT_FOUND)) throw error;
    });
  }
}

/** What the operator and the pods of one run share in JetStream. */
export class RunStore {
  readonly connection: NatsConnection;
  readonly run: string;
  readonly objects: RunObjects;
  readonly #stream: string;

  constructor(connection: NatsConnection, run: string) {
    this.connection = connection;
    this.run = run;
    this.#stream = `samovar-run-${run}`;
    this.objects = new RunObjects(connection, this.#stream);
  }

  /** It is safe to repeat. */
  async create(): Promise<void> {
    const { streams } = await managerOf(this.connection);
    await creatingStream(() =>
      streams.add({
        name: this.#stream,
        subjects: [`${PREFIX}.${this.run}.>`],
        max_msgs_per_subject: 1,
      }),
    );
  }

  async exists(): Promise<boolean> {
    const { streams } = await managerOf(this.connection);
    try {
      await streams.info(this.#stream);
      return true;
    } catch (error) {
      if (isApiError(error, STREAM_NOT_FOUND)) return false;
      throw error;
    }
  }

  /** Deletes the rowsets that lost attempts left behind. */
  deleteRowsets(): Promise<void> {
    const isRowsets = (name: string) => name.includes(this.run) && !name.endsWith(this.#stream);
    return deleteStreams(this.connection, isRowsets);
  }

  async write<Schema extends DescMessage>(
    topic: Topic,
    key: string,
    schema: Schema,
    message: MessageShape<Schema>,
  ): Promise<void> {
    const jetstream = this.connection.jetstream({ timeout: TIMEOUT_MS });
    await jetstream.publish(this.#subject(topic, key), toBinary(schema, message));
  }

  async read<Schema extends DescMessage>(topic: Topic, key: string, schema: Schema) {
    const bytes = await this.readBytes(topic, key);
    return bytes && fromBinary(schema, bytes);
  }

  async readBytes(topic: Topic, key: string): Promise<Uint8Array | undefined> {
    const { streams } = await managerOf(this.connection);
    try {
      const request = { last_by_subj: this.#subject(topic, key) };
      return (await streams.getMessage(this.#stream, request)).data;
    } catch (error) {
      if (isApiError(error, MESSAGE_NOT_FOUND)) return undefined;
      if (isApiError(error, STREAM_NOT_FOUND))
        throw new BadObject("NATS no longer has the run's data");
      throw error;
    }
  }

  /** Hears each new value while the connection holds, so readers must also poll. */
  listen(topic: Topic, key: string, listener: () => void): () => void {
    const subscription = this.connection.subscribe(this.#subject(topic, key), {
      callback: listener,
    });
    return () => subscription.unsubscribe();
  }

  /** Gives a function that takes the task for its caller alone, and may be called again. */
  claimer(task: string): () => Promise<boolean> {
    const token = randomUUID();
    return () => this.#settle('claim', task, token);
  }

  async isClaimed(task: string): Promise<boolean> {
    return (await this.readBytes('claim', task)) !== undefined;
  }

  /** For a pod: false if the operator has given the attempt up, so that it must not commit. */
  beginCommit(attempt: string): Promise<boolean> {
    return this.#settle('commit', attempt, 'begun');
  }

  /** For the operator: false if the attempt has begun to commit already. */
  forbidCommit(attempt: string): Promise<boolean> {
    return this.#settle('commit', attempt, 'forbidden');
  }

  /** Drops what an attempt said, once status holds its outcome. Its claim stays. */
  async acknowledge(attempt: string): Promise<void> {
    const { streams } = await managerOf(this.connection);
    for (const topic of ['progress', 'report'] satisfies Topic[]) {
      await streams.purge(this.#stream, { filter: this.#subject(topic, attempt) });
    }
  }

  /** Writes the key unless it has a value, and tells whether it holds this one. */
  async #settle(topic: Topic, key: string, value: string): Promise<boolean> {
    try {
      const jetstream = this.connection.jetstream({ timeout: TIMEOUT_MS });
      await jetstream.publish(this.#subject(topic, key), value, {
        expect: { lastSubjectSequence: 0 },
      });
      return true;
    } catch (error) {
      if (!isApiError(error, WRONG_LAST_SEQUENCE)) throw error;
      return new TextDecoder().decode(await this.readBytes(topic, key)) === value;
    }
  }

  #subject(topic: Topic, key: string): string {
    return `${PREFIX}.${this.run}.${topic}.${key}`;
  }
}
