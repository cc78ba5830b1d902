import { headerValue, withDefaultHeader, type HttpRequest } from '../../clients/http.js';
import { readTrustStore } from '../../clients/trust-store.js';
import { failed } from '../../errors.js';
import { resolveFile } from '../../files/resolve.js';
import { choice, expanded, flag, group, list, noEffect } from '../../kettle/settings.js';
import type { Settings } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { encode } from '../../values/charsets.js';
import type { TextOf } from './each-row.js';
import { addToQuery, charsetOf, exchangeForEachRow, responseFields } from './http/exchange.js';
import { clientOptions, filledValuesOf, HTTP_LIMITS, HTTP_SETTINGS } from './http/settings.js';

const MEDIA_TYPES = {
  'TEXT PLAIN': 'text/plain',
  XML: 'application/xml',
  JSON: 'application/json',
  'OCTET STREAM': 'application/octet-stream',
  XHTML: 'application/xhtml+xml',
  'FORM URLENCODED': 'application/x-www-form-urlencoded',
  'ATOM XML': 'application/atom+xml',
  'SVG XML': 'application/svg+xml',
  'TEXT XML': 'text/xml',
};

const WITH_BODY = ['POST', 'PUT', 'PATCH'];
const WITH_PARAMETERS = [...WITH_BODY, 'DELETE'];
const METHODS = ['GET', 'HEAD', 'OPTIONS', ...WITH_PARAMETERS];

const argument = group({ field: expanded('field'), name: expanded('name') });

const settings = {
  ...HTTP_SETTINGS,
  method: expanded('method'),
  methodIsInField: flag('dynamicMethod'),
  methodField: expanded('methodFieldName'),
  mediaType: choice<string>('applicationType', MEDIA_TYPES, 'text/plain'),
  bodyField: expanded('bodyField'),
  headers: list('headers/header', argument),
  query: list('parameters/parameter', argument),
  matrix: list('matrixParameters/matrixParameter', argument),
  trustStore: expanded('trustStoreFile'),
  unused: noEffect('preemptive', 'trustStorePassword'),
};

type Own = Settings<typeof settings>;

export default defineStep({
  ids: ['Rest'],
  summary:
    'Sends a request of any method for each row, and adds the response, whatever its status.',
  limits: [
    ...HTTP_LIMITS,
    'As in Kettle 8, parameters are not sent with GET, HEAD and OPTIONS. The step warns of that.',
    "A trust store is a JKS or PEM file, and the server's name must match its certificate.",
  ],
  departures: [
    "With the method in a field, the row's method decides whether the body is sent.",
    'A null parameter is sent as an empty one.',
  ],
  settings,
  errorHop: true,
  writes: true,
  fields: (context) => responseFields(context),
  initialise: connectionOptions,
  run(step, options) {
    const { method, methodIsInField, methodField, bodyField, headers, query, matrix } =
      step.settings;
    const mayUse = (methods: string[]) => methodIsInField || methods.includes(method);
    const parameters = [...query, ...matrix];
    if (parameters.length > 0 && !mayUse(WITH_PARAMETERS)) {
      step.log.warn(`parameters are not sent with ${method}; put them in the URL`);
    }
    const sent = [...headers, ...(mayUse(WITH_PARAMETERS) ? parameters : [])];
    return exchangeForEachRow(step, {
      errorCode: 'Rest001',
      options,
      fields: {
        required: methodIsInField ? { 'the method': methodField } : {},
        optional: [...sent.map(({ field }) => field), mayUse(WITH_BODY) ? bodyField : ''],
      },
      request: (url, textOf) => requestFor(step.settings, url, textOf),
      charset: 'UTF-8',
      failsIfUnauthorised: false,
    });
  },
});

async function connectionOptions({ settings, run }: Step<Own>) {
  const { trustStore, trustsAll, proxy, login } = settings;
  const ca = trustStore ? await readTrustStore(resolveFile(trustStore, run.options)) : undefined;
  const options = { ...clientOptions(settings), tls: { ca, rejectUnauthorized: !trustsAll } };
  // With a proxy, Kettle takes the login to be the proxy's.
  return proxy.host === '' ? options : { ...options, login: undefined, proxy: { ...proxy, login } };
}

function requestFor(settings: Own, base: URL, textOf: TextOf): HttpRequest {
  const method = settings.methodIsInField ? (textOf(settings.methodField) ?? '') : settings.method;
  if (!METHODS.includes(method)) {
    throw failed(`the method "${method}" is not one of ${METHODS.join(', ')}`);
  }
  const hasParameters = [method, settings.method].some((one) => WITH_PARAMETERS.includes(one));
  const url = hasParameters ? withParameters(settings, base, textOf) : base;
  const given = filledValuesOf(settings.headers, textOf);
  if (!WITH_BODY.includes(method)) return { method, url, headers: given };
  const headers = withDefaultHeader(given, 'Content-Type', settings.mediaType);
  const charset = charsetOf(headerValue(headers, 'Content-Type')) ?? 'UTF-8';
  return { method, url, headers, body: encode(textOf(settings.bodyField) ?? '', charset) };
}

function withParameters({ query, matrix }: Own, base: URL, textOf: TextOf): URL {
  const url = addToQuery(base, filledValuesOf(query, textOf));
  for (const pair of filledValuesOf(matrix, textOf)) {
    url.pathname += `;${pair.map(encodeURIComponent).join('=')}`;
  }
  return url;
}
