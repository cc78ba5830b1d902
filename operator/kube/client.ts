import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { KubeConfig } from '@kubernetes/client-node';
import { ApiError } from './api-error.js';
import { Collection, type KubeObject, type Resource } from './collection.js';

const REQUEST_TIMEOUT_MS = 15_000;

/**
 * Plain JSON requests with the library's credentials. Its generated clients have no timeout, open
 * a connection for each request, and drop the fields that they do not know.
 */
export class KubeClient {
  readonly config: KubeConfig;
  readonly #server: string;
  readonly #agent: http.Agent;

  constructor(config: KubeConfig) {
    const cluster = config.getCurrentCluster();
    if (!cluster) throw new Error('no Kubernetes cluster is configured');
    this.config = config;
    this.#server = cluster.server;
    this.#agent = new this.#protocol.Agent({ keepAlive: true, timeout: REQUEST_TIMEOUT_MS });
  }

  /** Uses `KUBECONFIG`, `~/.kube/config` or the pod's service account. */
  static async fromEnvironment(): Promise<KubeClient> {
    const { KubeConfig } = await import('@kubernetes/client-node');
    const config = new KubeConfig();
    config.loadFromDefault();
    return new KubeClient(config);
  }

  get #protocol() {
    return this.#server.startsWith('https:') ? https : http;
  }

  /** Without a namespace, the collection spans the cluster and can only be listed and watched. */
  collection<T extends KubeObject>(resource: Resource, namespace?: string): Collection<T> {
    return new Collection<T>(this, resource, namespace);
  }

  async request<T>(method: string, path: string, body?: object): Promise<T> {
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    return JSON.parse(await text(await this.open(method, path, { body, signal }))) as T;
  }

  /** Gives the answer as a stream, such as a log. Without a signal it has no time limit. */
  async open(
    method: string,
    path: string,
    { body, signal }: { body?: object; signal?: AbortSignal } = {},
  ): Promise<http.IncomingMessage> {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const payload = body ? JSON.stringify(body) : '';
    const options: https.RequestOptions = {
      method,
      headers: { 'content-type': type, 'content-length': Buffer.byteLength(payload) },
      signal,
    };
    await this.config.applyToHTTPSOptions(options);
    options.agent = this.#agent;
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = this.#protocol.request(this.#server + path, options, resolve);
      request.on('error', reject).end(payload);
    });
    if (response.statusCode! < 300) return response;
    const answer = await text(response);
    const isStatus = response.headers['content-type'] === 'application/json';
    const message = isStatus ? (JSON.parse(answer) as { message: string }).message : answer;
    throw new ApiError(response.statusCode!, message);
  }
}
