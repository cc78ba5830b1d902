import type { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { failed, messageOf, SamovarError } from '../errors.js';
import type { FileRef } from '../files/file-ref.js';

export type Header = [name: string, value: string];

export interface Login {
  user: string;
  password: string;
}

export interface HttpOptions {
  /** An empty user means none. */
  login?: Login;
  /** An empty host means none. */
  proxy?: { host: string; port: number; login?: Login };
  /** In milliseconds. Zero or less means no limit. */
  connectTimeout?: number;
  readTimeout?: number;
  tls?: { ca?: string[]; rejectUnauthorized: boolean };
  /** Java's own client answers a 301 or 302 to a POST with a GET; Apache's gives it to the caller. */
  redirectsPosts?: boolean;
  signal: AbortSignal;
}

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Header[];
  body?: Buffer | FileRef;
}

export interface HttpResponse {
  status: number;
  /** As they came, in order and in letter case. */
  headers: Header[];
  /** Read it or destroy it. */
  body: Readable;
}

const MOST_REDIRECTS = 50;

/** With no login and no query, which often hold secrets. */
export function describeUrl({ origin, pathname }: URL): string {
  return origin + pathname;
}

export function parseHttpUrl(text: string): URL {
  if (text.trim() === '') throw failed('the URL is empty');
  const unset = /\$\{[^}]*\}/.exec(text)?.[0];
  if (unset) throw failed(`the URL holds ${unset}, which has no value here`);
  const url = URL.parse(text);
  if (!url) throw failed(`the URL "${text.replace(/[^/]*@|\?.*/gs, '')}" is malformed`);
  if (!/^https?:$/.test(url.protocol)) {
    throw failed(`the URL starts with "${url.protocol}", and only http: and https: are supported`);
  }
  return url;
}

export function headerValue(headers: Header[], name: string): string | undefined {
  return headers.find(([one]) => one.toLowerCase() === name.toLowerCase())?.[1];
}

export function withDefaultHeader(headers: Header[], name: string, value: string): Header[] {
  return headerValue(headers, name) === undefined ? [...headers, [name, value]] : headers;
}

export function basicAuthorization({ user, password }: Login): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

/** Keeps its connections open between requests, until it is closed. */
export class HttpClient {
  readonly #options: HttpOptions;
  readonly #dispatcher: Dispatcher;

  static async open(options: HttpOptions): Promise<HttpClient> {
    const { Agent, ProxyAgent } = await import('undici');
    const { proxy, tls, connectTimeout = 0 } = options;
    const connect = { ...tls, timeout: Math.max(0, connectTimeout) };
    if (!proxy?.host) return new HttpClient(options, new Agent({ connect }));
    const agent = new ProxyAgent({
      uri: `http://${proxy.host}:${proxy.port}`,
      token: proxy.login?.user ? basicAuthorization(proxy.login) : undefined,
      // Many proxies allow a tunnel only to port 443.
      proxyTunnel: false,
      proxyTls: { timeout: connect.timeout },
      requestTls: connect,
    });
    return new HttpClient(options, agent);
  }

  private constructor(options: HttpOptions, dispatcher: Dispatcher) {
    this.#options = options;
    this.#dispatcher = dispatcher;
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  /** Follows redirects, and gives what `read` makes of the last response, whatever its status. */
  async send<T>(first: HttpRequest, read: (response: HttpResponse) => T | Promise<T>): Promise<T> {
    let request = this.#withLogin(first);
    try {
      for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        const response = await this.#exchange(request);
        try {
          const next = this.#redirected(request, response);
          if (!next) return await read(response);
          request = next;
        } finally {
          response.body.on('error', () => undefined).destroy();
        }
      }
      throw failed(`it redirects more than ${MOST_REDIRECTS} times`);
    } catch (error) {
      this.#options.signal.throwIfAborted();
      const place = error instanceof SamovarError ? error.place : undefined;
      throw failed(`${first.method} ${describeUrl(request.url)}: ${messageOf(error)}`, place);
    }
  }

  #withLogin(request: HttpRequest): HttpRequest {
    const { username, password } = request.url;
    const login = username
      ? { user: decodeURIComponent(username), password: decodeURIComponent(password) }
      : this.#options.login;
    if (!login?.user) return request;
    const headers = withDefaultHeader(request.headers, 'Authorization', basicAuthorization(login));
    return { ...request, headers };
  }

  async #exchange({ method, url, headers, body }: HttpRequest): Promise<HttpResponse> {
    const { signal, readTimeout = 0 } = this.#options;
    let sent = withDefaultHeader(headers, 'User-Agent', 'Samovar');
    let content: Buffer | Readable | undefined;
    if (body === undefined || Buffer.isBuffer(body)) {
      content = body;
    } else {
      const info = await body.stat();
      if (info?.kind !== 'file') throw failed(`there is no file ${body.path} to send`);
      sent = withDefaultHeader(sent, 'Content-Length', String(info.size));
      content = await body.read();
    }
    const response = await this.#dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: sent.flat(),
      body: content,
      signal,
      headersTimeout: Math.max(0, readTimeout),
      bodyTimeout: Math.max(0, readTimeout),
      responseHeaders: 'raw',
    });
    const raw = response.headers as unknown as string[];
    const pairs = raw.flatMap((name, i): Header[] => (i % 2 === 0 ? [[name, raw[i + 1]]] : []));
    return { status: response.statusCode, headers: pairs, body: response.body };
  }

  #redirected(request: HttpRequest, { status, headers }: HttpResponse): HttpRequest | undefined {
    const location = headerValue(headers, 'Location');
    if (location === undefined || ![301, 302, 303, 307, 308].includes(status)) return undefined;
    const onlyReads = request.method === 'GET' || request.method === 'HEAD';
    if (!onlyReads && status !== 303 && !this.#options.redirectsPosts) return undefined;
    const url = parseHttpUrl(new URL(location, request.url).href);
    const becomesGet = !onlyReads && status < 307;
    const isDropped = ([name]: Header) =>
      (becomesGet && /^content-/i.test(name)) ||
      (url.origin !== request.url.origin && /^(authorization|cookie|host)$/i.test(name));
    const next = { ...request, url, headers: request.headers.filter((one) => !isDropped(one)) };
    return becomesGet ? { ...next, method: 'GET', body: undefined } : next;
  }
}
