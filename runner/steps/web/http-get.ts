import { expanded, group, list, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { addToQuery, exchangeForEachRow, responseFields } from './http/exchange.js';
import {
  clientOptions,
  filledValuesOf,
  HTTP_LIMITS,
  HTTP_SETTINGS,
  valuesOf,
} from './http/settings.js';

export default defineStep({
  ids: ['HTTP'],
  summary: 'Sends a GET request for each row, and adds the response.',
  limits: HTTP_LIMITS,
  settings: {
    ...HTTP_SETTINGS,
    charset: text('encoding'),
    query: list('lookup/arg', group({ field: text('name'), name: text('parameter') })),
    headers: list('lookup/header', group({ field: text('name'), name: expanded('parameter') })),
  },
  errorHop: true,
  writes: true,
  fields: (context) => responseFields(context),
  run(step) {
    const { query, headers, charset } = step.settings;
    return exchangeForEachRow(step, {
      errorCode: 'HTTP001',
      options: clientOptions(step.settings),
      fields: { required: {}, optional: [...query, ...headers].map(({ field }) => field) },
      request: (url, textOf) => ({
        method: 'GET',
        url: addToQuery(url, valuesOf(query, textOf)),
        headers: filledValuesOf(headers, textOf),
      }),
      charset,
      failsIfUnauthorised: true,
    });
  },
});
