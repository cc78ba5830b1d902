import {
  DiscardPolicy,
  NatsError,
  RetentionPolicy,
  StorageType,
  type JetStreamClient,
  type JetStreamManager,
  type NatsConnection,
} from 'nats';
import { failed, messageOf } from '../../errors.js';
import type { Stop } from '../link.js';
import { WINDOW_FRAMES } from '../window.js';
import { creatingStream } from './create-stream.js';

/** Whether an attempt's fragments may finish. The first to be recorded stands. */
export type Verdict = 'finishing' | 'abandoned';

const REQUEST_TIMEOUT_MS = 20_000;

const STOP_KINDS = ['error', 'abort', 'safe'] satisfies Stop['kind'][];
const LONGEST_CAUSE = 16_000;

// JetStream's error codes.
const NO_MESSAGE = 10037;
const NO_STREAM = 10059;

/** One attempt at a transformation, as NATS holds it: a stream, and subjects of its own. */
export class Attempt {
  readonly connection: NatsConnection;
  readonly client: JetStreamClient;
  readonly stream: string;
  readonly #id: string;

  constructor(connection: NatsConnection, id: string) {
    if (!/^[\w-]+$/.test(id)) throw failed(`"${id}" cannot be the id of an attempt`);
    this.connection = connection;
    this.client = connection.jetstream({ timeout: REQUEST_TIMEOUT_MS });
    this.stream = `samovar-attempt-${id}`;
    this.#id = id;
  }

  subject(...tokens: (string | number)[]): string {
    return ['samovar.attempt', this.#id, ...tokens].join('.');
  }

  manager(): Promise<JetStreamManager> {
    return this.connection.jetstreamManager({ timeout: REQUEST_TIMEOUT_MS, checkAPI: false });
  }

  /** Makes the stream, if it is not there yet. */
  async create({ replicas = 1 } = {}): Promise<void> {
    const { streams } = await this.manager();
    try {
      await creatingStream(() =>
        streams.add({
          name: this.stream,
          subjects: [this.subject('rows.>'), this.subject('stop.*'), this.subject('verdict')],
          retention: RetentionPolicy.Workqueue,
          storage: StorageType.File,
          num_replicas: replicas,
          // Credits keep a rowset far below this. If they ever fail, refuse: never drop the oldest.
          max_msgs_per_subject: 16 * WINDOW_FRAMES,
          discard: DiscardPolicy.New,
          discard_new_per_subject: true,
        }),
      );
    } catch (error) {
      throw failed(`cannot create a stream in NATS: ${describeNatsError(error)}`);
    }
  }

  /** Removes the stream, if it is still there. */
  async delete(): Promise<void> {
    const { streams } = await this.manager();
    await streams.delete(this.stream).catch(ignoring(NO_STREAM));
  }

  /** Tells every fragment, also those that start later. */
  async stop(stop: Stop): Promise<void> {
    await this.client.publish(this.subject('stop', stop.kind), JSON.stringify(shortened(stop)));
  }

  /** Hears the stops that were told earlier, and those to come. It may hear one twice. */
  async watchStops(listener: (stop: Stop) => void): Promise<void> {
    this.listen(this.subject('stop.*'), listener);
    const earlier = await Promise.all(STOP_KINDS.map((kind) => this.#last('stop', kind)));
    for (const text of earlier) {
      if (text !== undefined) listener(JSON.parse(text) as Stop);
    }
  }

  /**
   * Closes the `drained` barrier for good. Only after `abandoned` is it safe to run the
   * transformation again: `finishing` means that fragments may have committed, and `unknown`
   * that the stream is gone.
   */
  async abandon(): Promise<Verdict | 'unknown'> {
    return (await this.decide('abandoned').catch(ignoring(NO_STREAM))) ?? 'unknown';
  }

  /** Records a verdict unless there is one, and gives the one that stands. */
  async decide(verdict: Verdict): Promise<Verdict> {
    try {
      const onlyIfFirst = { expect: { lastSubjectSequence: 0 } };
      await this.client.publish(this.subject('verdict'), verdict, onlyIfFirst);
      return verdict;
    } catch (error) {
      const standing = await this.#last('verdict');
      if (standing === undefined) throw error;
      return standing === 'abandoned' ? 'abandoned' : 'finishing';
    }
  }

  /** Hears what fragments give to `publishProgress`, unchecked. Gives the way to stop hearing. */
  watchProgress(listener: (fragment: number, metrics: unknown) => void): () => void {
    return this.listen<{ fragment: unknown; metrics: unknown }>(this.subject('progress'), (news) =>
      listener(Number(news.fragment), news.metrics),
    );
  }

  /** Publishes JSON that is not stored. */
  tell(subject: string, news: object): void {
    if (!this.connection.isClosed()) this.connection.publish(subject, JSON.stringify(news));
  }

  /** Hears JSON objects, and passes over anything else. */
  listen<T extends object>(subject: string, listener: (news: T) => void): () => void {
    const subscription = this.connection.subscribe(subject, {
      callback(error, message) {
        const news = error ? undefined : parseObject(message.string());
        if (news) listener(news as T);
      },
    });
    return () => subscription.unsubscribe();
  }

  async #last(...tokens: string[]): Promise<string | undefined> {
    const { streams } = await this.manager();
    const query = { last_by_subj: this.subject(...tokens) };
    return (await streams.getMessage(this.stream, query).catch(ignoring(NO_MESSAGE)))?.string();
  }
}

export function describeNatsError(error: unknown): string {
  const hasNoResponder = error instanceof NatsError && error.code === '503' && !error.api_error;
  return hasNoResponder ? 'JetStream is not enabled, or the stream is gone' : messageOf(error);
}

function ignoring(code: number): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof NatsError && error.api_error?.err_code === code) return undefined;
    throw error;
  };
}

/** A cause may quote a cell of any size, and a stop must fit in one message. */
function shortened(stop: Stop): Stop {
  if (stop.kind !== 'error') return stop;
  return {
    ...stop,
    failure: { ...stop.failure, cause: stop.failure.cause.slice(0, LONGEST_CAUSE) },
  };
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
