import { hasStatus } from './api-error.js';
import type { KubeClient } from './client.js';

const PAGE_SIZE = '200';

export interface Resource {
  apiVersion: string;
  kind: string;
  plural: string;
}

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface Metadata {
  name: string;
  namespace: string;
  uid: string;
  resourceVersion: string;
  generation: number;
  creationTimestamp: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
}

export interface KubeObject {
  metadata: Metadata;
}

/** An object that the API server has yet to see. */
export type Draft<T extends KubeObject> = Omit<T, 'metadata'> & { metadata: Partial<Metadata> };

export type Selectors = { labelSelector?: string; fieldSelector?: string };

export function keyOf({ metadata }: KubeObject): string {
  return `${metadata.namespace}/${metadata.name}`;
}

export function ownedBy({ apiVersion, kind }: Resource, owner: KubeObject): OwnerReference[] {
  const { name, uid } = owner.metadata;
  return [{ apiVersion, kind, name, uid, controller: true }];
}

/** The objects of one resource. Writes of an object that has changed since fail with 409. */
export class Collection<T extends KubeObject> {
  readonly client: KubeClient;
  readonly path: string;
  readonly #type: { apiVersion: string; kind: string };

  constructor(client: KubeClient, { apiVersion, kind, plural }: Resource, namespace?: string) {
    const root = apiVersion.includes('/') ? '/apis' : '/api';
    const scope = namespace ? `/namespaces/${namespace}` : '';
    this.client = client;
    this.path = `${root}/${apiVersion}${scope}/${plural}`;
    this.#type = { apiVersion, kind };
  }

  get(name: string): Promise<T | undefined> {
    return unless([404], this.client.request<T>('GET', this.#pathOf(name)));
  }

  async *pages(selectors: Selectors = {}): AsyncGenerator<{ items: T[]; resourceVersion: string }> {
    type Page = { items: T[]; metadata: { resourceVersion: string; continue?: string } };
    let next = '';
    do {
      const query = new URLSearchParams({ ...selectors, limit: PAGE_SIZE, continue: next });
      const page = await this.client.request<Page>('GET', `${this.path}?${query.toString()}`);
      yield { items: page.items, resourceVersion: page.metadata.resourceVersion };
      next = page.metadata.continue ?? '';
    } while (next);
  }

  async list(selectors?: Selectors): Promise<T[]> {
    const all = [];
    for await (const { items } of this.pages(selectors)) all.push(...items);
    return all;
  }

  /** Gives nothing if an object of that name exists already. */
  create(draft: Draft<T>): Promise<T | undefined> {
    return unless([409], this.client.request<T>('POST', this.path, { ...this.#type, ...draft }));
  }

  replace(object: T): Promise<T> {
    return this.client.request('PUT', this.#pathOf(object.metadata.name), object);
  }

  replaceStatus(object: T): Promise<T> {
    return this.client.request('PUT', `${this.#pathOf(object.metadata.name)}/status`, object);
  }

  patchMetadata({ metadata }: T, change: Partial<Metadata>): Promise<T> {
    const patch = { metadata: { ...change, resourceVersion: metadata.resourceVersion } };
    return this.client.request('PATCH', this.#pathOf(metadata.name), patch);
  }

  /** Does nothing if the object is gone, or no longer meets the preconditions. */
  async delete(name: string, preconditions?: { uid?: string; resourceVersion?: string }) {
    const options = { preconditions, propagationPolicy: 'Background' };
    await unless([404, 409], this.client.request('DELETE', this.#pathOf(name), options));
  }

  #pathOf(name: string): string {
    return `${this.path}/${encodeURIComponent(name)}`;
  }
}

async function unless<T>(statuses: number[], request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasStatus(error, ...statuses)) return undefined;
    throw error;
  }
}
