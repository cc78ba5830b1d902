import { pipeline } from 'node:stream';
import { createUnzip } from 'node:zlib';
import { headerValue, HttpClient, parseHttpUrl } from '../../../clients/http.js';
import type { Header, HttpOptions, HttpRequest, HttpResponse } from '../../../clients/http.js';
import { readAll } from '../../../clients/read-all.js';
import { failed } from '../../../errors.js';
import type { Layout } from '../../../rows/layout.js';
import type { LayoutContext } from '../../../transformation/declaration.js';
import type { Step } from '../../../transformation/step.js';
import { decode } from '../../../values/charsets.js';
import { createDefaultField } from '../../../values/defaults.js';
import { encodeForm } from '../../../values/form-encoding.js';
import { callForEachRow, type TextOf, type UsedFields } from '../each-row.js';
import type { HttpSettings } from './settings.js';

const RESULT_TYPES = {
  body: 'String',
  status: 'Integer',
  time: 'Integer',
  headers: 'String',
} as const;

type ResultPart = keyof typeof RESULT_TYPES;

/** How one of the HTTP steps differs from the others. */
export interface Exchange {
  errorCode: string;
  options: Omit<HttpOptions, 'signal'>;
  fields: UsedFields;
  request(url: URL, textOf: TextOf): HttpRequest;
  /** For a response that names none. */
  charset?: string;
  failsIfUnauthorised: boolean;
}

function wantedParts({ result }: HttpSettings): ResultPart[] {
  return (Object.keys(RESULT_TYPES) as ResultPart[]).filter((part) => result[part] !== '');
}

export function responseFields({ settings, name, input }: LayoutContext<HttpSettings>): Layout {
  const fieldFor = (part: ResultPart) =>
    createDefaultField(settings.result[part], RESULT_TYPES[part], { origin: name });
  return input.append(wantedParts(settings).map(fieldFor));
}

export async function openClient(step: Step, options: Exchange['options']): Promise<HttpClient> {
  const client = await HttpClient.open({ ...options, signal: step.run.signal });
  step.run.onClose(() => client.close());
  return client;
}

export async function exchangeForEachRow(
  step: Step<HttpSettings>,
  exchange: Exchange,
): Promise<void> {
  const { url, urlIsInField, urlField } = step.settings;
  const parts = wantedParts(step.settings);
  const client = await openClient(step, exchange.options);
  const required = { ...exchange.fields.required, ...(urlIsInField && { 'the URL': urlField }) };
  const used = { ...exchange.fields, required };
  await callForEachRow(step, used, { code: exchange.errorCode }, (textOf) => {
    const address = parseHttpUrl(urlIsInField ? (textOf(urlField) ?? '') : url);
    const start = performance.now();
    const request = exchange.request(address, textOf);
    return client.send(request, async (response) => {
      const time = Math.round(performance.now() - start);
      const { status } = response;
      if (status === 401 && exchange.failsIfUnauthorised) {
        throw failed('the server refused the login, with status 401');
      }
      const hasBody = request.method !== 'HEAD' && status !== 204 && status !== 304;
      const body = hasBody ? await readText(response, exchange.charset) : '';
      const values = { body, status, time, headers: headersAsJson(response.headers) };
      return parts.map((part) => values[part]);
    });
  });
}

export function addToQuery(url: URL, pairs: [string, string | null][]): URL {
  const parts = [url.search.slice(1), encodeForm(pairs, 'UTF-8')];
  return Object.assign(new URL(url), { search: parts.filter(Boolean).join('&') });
}

export function charsetOf(contentType = ''): string | undefined {
  return /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(contentType)?.[1];
}

async function readText({ headers, body }: HttpResponse, fallback?: string): Promise<string> {
  const isPacked = /^(x-)?gzip$|^deflate$/i.test(headerValue(headers, 'Content-Encoding') ?? '');
  // A failure of either stream is thrown where the last is read.
  const content = isPacked ? pipeline(body, createUnzip(), () => undefined) : body;
  const type = headerValue(headers, 'Content-Type') ?? '';
  const usual = /^application\/json\b/i.test(type) ? 'UTF-8' : 'ISO-8859-1';
  return decode(await readAll(content, 'the response'), charsetOf(type) ?? (fallback || usual));
}

/** A header that repeats is an array. Kettle's JSON library escapes slashes. */
function headersAsJson(headers: Header[]): string {
  const byName = new Map<string, string | string[]>();
  for (const [name, value] of headers) {
    const earlier = byName.get(name);
    byName.set(name, earlier === undefined ? value : [earlier, value].flat());
  }
  return JSON.stringify(Object.fromEntries(byName)).replaceAll('/', '\\/');
}
