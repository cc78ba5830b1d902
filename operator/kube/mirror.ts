import { setTimeout as sleep } from 'node:timers/promises';
import { Watch } from '@kubernetes/client-node';
import { messageOf } from '../../runner/errors.js';
import type { Logger } from '../../runner/telemetry/log.js';
import { keyOf, type Collection, type KubeObject, type Selectors } from './collection.js';

const RETRY_MS = 2000;

export interface MirrorOptions<T, View> {
  selectors?: Selectors;
  /** The little that is kept of each object. */
  view: (object: T) => View;
  /** Hears of each change and deletion, and of every object at each new listing. */
  onChange: (key: string, view: View) => void;
  log: Logger;
  /** The server is asked to end each watch after this long; one that outlives it has gone silent. */
  watchSeconds?: number;
}

/** A copy of a collection that may lag, kept by a watch, and listed anew when that breaks. */
export class Mirror<T extends KubeObject, View> {
  readonly #collection: Collection<T>;
  readonly #options: MirrorOptions<T, View>;
  #views = new Map<string, View>();
  #version = '';

  constructor(collection: Collection<T>, options: MirrorOptions<T, View>) {
    this.#collection = collection;
    this.#options = options;
  }

  get views(): ReadonlyMap<string, View> {
    return this.#views;
  }

  /** Resolves after the first listing, and follows changes until the signal is aborted. */
  async start(signal: AbortSignal): Promise<void> {
    await this.#list();
    void this.#follow(signal);
  }

  async #follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        if (!this.#version) await this.#list();
        await this.#watch(signal);
      } catch (error) {
        if (signal.aborted) return;
        this.#options.log.warn(`listing ${this.#collection.path} again: ${messageOf(error)}`);
        this.#version = '';
        await sleep(RETRY_MS);
      }
    }
  }

  async #list(): Promise<void> {
    const { selectors, view, onChange } = this.#options;
    const listed = new Map<string, View>();
    let version = '';
    for await (const { items, resourceVersion } of this.#collection.pages(selectors)) {
      for (const item of items) listed.set(keyOf(item), view(item));
      version = resourceVersion;
    }
    const touched = new Map([...this.#views, ...listed]);
    this.#views = listed;
    this.#version = version;
    for (const [key, one] of touched) onChange(key, one);
  }

  async #watch(signal: AbortSignal): Promise<void> {
    const { selectors, watchSeconds = 40 } = this.#options;
    const query = {
      ...selectors,
      resourceVersion: this.#version,
      allowWatchBookmarks: true,
      timeoutSeconds: watchSeconds,
    };
    let watchdog: NodeJS.Timeout | undefined;
    let request: Promise<AbortController> | undefined;
    let over = false;
    const abort = () => void request?.then((controller) => controller.abort()).catch(() => {});
    signal.addEventListener('abort', abort);
    try {
      await new Promise<void>((resolve, reject) => {
        watchdog = setTimeout(
          () => reject(new Error('the watch went silent')),
          watchSeconds * 1250,
        );
        const onEvent = (type: string, object: T & { message?: string }) => {
          if (type === 'ERROR') reject(new Error(object.message));
          else if (!over) this.#apply(type, object);
        };
        const onEnd = (error?: Error) => (error ? reject(error) : resolve());
        const { client, path } = this.#collection;
        request = new Watch(client.config).watch(path, query, onEvent, onEnd);
        request.catch(reject);
      });
    } finally {
      over = true;
      clearTimeout(watchdog);
      signal.removeEventListener('abort', abort);
      abort();
    }
  }

  #apply(type: string, object: T): void {
    this.#version = object.metadata.resourceVersion;
    if (type === 'BOOKMARK') return;
    const key = keyOf(object);
    const view = this.#options.view(object);
    if (type === 'DELETED') this.#views.delete(key);
    else this.#views.set(key, view);
    this.#options.onChange(key, view);
  }
}
