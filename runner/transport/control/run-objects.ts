import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { NatsConnection, ObjectStore } from 'nats';
import { creatingStream } from '../nats/create-stream.js';

const TIMEOUT_MS = 30_000;

/** An object that the run needs is gone, or is not what it should be. */
export class BadObject extends Error {}

export const OBJECT_NAMES = {
  source: 'source',
  bundle: (digest: string) => `bundle/${digest.replace(':', '-')}`,
  assignment: (attempt: string) => `assignment/${attempt}`,
  graph: (key: string) => `graph/${key}`,
  plan: (attempt: string) => `plan/${attempt}`,
};

/** A run's bucket in the object store. */
export class RunObjects {
  readonly #connection: NatsConnection;
  readonly #bucket: string;
  #store?: ObjectStore;

  constructor(connection: NatsConnection, bucket: string) {
    this.#connection = connection;
    this.#bucket = bucket;
  }

  async put(name: string, content: Uint8Array | Readable): Promise<void> {
    const store = await this.#open();
    if (content instanceof Uint8Array) await store.putBlob({ name }, content);
    else await store.put({ name }, Readable.toWeb(content) as ReadableStream<Uint8Array>);
  }

  putJson(name: string, value: unknown): Promise<void> {
    return this.put(name, Buffer.from(JSON.stringify(value)));
  }

  async has(name: string): Promise<boolean> {
    const info = await (await this.#open()).info(name);
    return info !== null && !info.deleted;
  }

  async names(): Promise<string[]> {
    return (await (await this.#open()).list()).map(({ name }) => name);
  }

  /** It fails, rather than waits, if the chunks stop coming or run past the limit. */
  async *stream(name: string, mostBytes = Infinity): AsyncGenerator<Uint8Array> {
    const object = await (await this.#open()).get(name);
    if (!object) throw new BadObject(`the object ${name} is gone from NATS`);
    const chunks = Readable.fromWeb(object.data);
    const stall = () => chunks.destroy(new Error(`NATS stopped sending the object ${name}`));
    const watchdog = setTimeout(stall, TIMEOUT_MS);
    let size = 0;
    try {
      for await (const chunk of chunks as AsyncIterable<Uint8Array>) {
        size += chunk.length;
        if (Math.max(size, object.info.size) > mostBytes) {
          throw new BadObject(`the object ${name} is over the limit of ${mostBytes} bytes`);
        }
        yield chunk;
        watchdog.refresh();
      }
    } finally {
      clearTimeout(watchdog);
    }
  }

  get(name: string, mostBytes?: number): Promise<Buffer> {
    return buffer(this.stream(name, mostBytes));
  }

  async getJson<T>(name: string, mostBytes?: number): Promise<T> {
    return JSON.parse((await this.get(name, mostBytes)).toString()) as T;
  }

  async delete(name: string): Promise<void> {
    await (await this.#open()).delete(name);
  }

  async #open(): Promise<ObjectStore> {
    const jetstream = this.#connection.jetstream({ timeout: TIMEOUT_MS });
    return (this.#store ??= await creatingStream(() => jetstream.views.os(this.#bucket)));
  }
}
