import { withDefaultHeader, type HttpRequest } from '../../clients/http.js';
import { resolveFile } from '../../files/resolve.js';
import { expanded, flag, group, list, text, type Settings } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { encode } from '../../values/charsets.js';
import { encodeForm } from '../../values/form-encoding.js';
import type { TextOf } from './each-row.js';
import { exchangeForEachRow, responseFields } from './http/exchange.js';
import {
  clientOptions,
  filledValuesOf,
  HTTP_LIMITS,
  HTTP_SETTINGS,
  valuesOf,
} from './http/settings.js';

const argument = { field: text('name'), name: expanded('parameter') };

const settings = {
  ...HTTP_SETTINGS,
  charset: expanded('encoding'),
  bodyField: expanded('requestEntity'),
  bodyIsFile: flag('postafile'),
  arguments: list('lookup/arg', group({ ...argument, isHeader: flag('header') })),
  query: list('lookup/query', group(argument)),
};

export default defineStep({
  ids: ['HTTPPOST'],
  summary: 'Posts a field, a file or a form for each row, and adds the response.',
  limits: [
    ...HTTP_LIMITS,
    'As in Kettle 8, the body is the first that is set of the request entity, the query parameters and the body parameters.',
  ],
  departures: [
    'Query parameters that do not fit in ISO-8859-1 are sent as UTF-8, and not as question marks.',
    'A null request entity is an empty body.',
  ],
  settings,
  errorHop: true,
  writes: true,
  fields: (context) => responseFields(context),
  run(step) {
    const { arguments: all, query, bodyField, charset } = step.settings;
    const headers = all.filter(({ isHeader }) => isHeader);
    const type = charset === '' ? 'text/xml' : `text/xml; ${charset}`;
    return exchangeForEachRow(step, {
      errorCode: 'HTTPPOST001',
      options: clientOptions(step.settings),
      fields: {
        required: {},
        optional: [bodyField, ...[...all, ...query].map((one) => one.field)],
      },
      request: (url, textOf) => ({
        method: 'POST',
        url,
        headers: withDefaultHeader(filledValuesOf(headers, textOf), 'Content-Type', type),
        body: bodyOf(step, textOf),
      }),
      failsIfUnauthorised: true,
    });
  },
});

function bodyOf(step: Step<Settings<typeof settings>>, textOf: TextOf): HttpRequest['body'] {
  const { bodyField, bodyIsFile, query, arguments: all, charset } = step.settings;
  if (bodyField !== '') {
    const content = textOf(bodyField) ?? '';
    return bodyIsFile ? resolveFile(content, step.run.options) : encode(content, charset);
  }
  if (query.length > 0) {
    const pairs = valuesOf(query, textOf);
    const isWide = /[\u0100-\uffff]/.test(pairs.flat().join(''));
    return Buffer.from(encodeForm(pairs, isWide ? 'UTF-8' : 'ISO-8859-1'));
  }
  const form = all.filter(({ isHeader }) => !isHeader);
  return Buffer.from(encodeForm(filledValuesOf(form, textOf), charset || 'UTF-8'));
}
