import { parseHttpUrl } from '../../clients/http.js';
import { failed, messageOf } from '../../errors.js';
import { expandedInteger, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { createDefaultField } from '../../values/defaults.js';
import { callForEachRow } from './each-row.js';
import { openClient } from './http/exchange.js';

export default defineStep({
  ids: ['WebServiceAvailable'],
  summary: 'Adds whether a GET of the URL in a field is answered with a status below 400.',
  limits: ['An ftp:, file: or jar: URL is an error.'],
  settings: {
    urlField: text('urlField'),
    connectTimeout: expandedInteger('connectTimeOut', 0),
    readTimeout: expandedInteger('readTimeOut', 0),
    resultField: text('resultfieldname'),
  },
  errorHop: true,
  fields: ({ settings, name, input }) =>
    input.append([createDefaultField(settings.resultField, 'Boolean', { origin: name })]),
  initialise({ settings }) {
    if (settings.resultField === '') throw failed('no result field is set');
  },
  async run(step) {
    const { urlField, resultField, connectTimeout, readTimeout } = step.settings;
    const client = await openClient(step, { connectTimeout, readTimeout });
    const rejection = { code: 'WebServiceAvailable001', fields: resultField };
    await callForEachRow(step, { required: { 'the URL': urlField } }, rejection, async (textOf) => {
      const address = textOf(urlField) ?? '';
      try {
        const request = { method: 'GET', url: parseHttpUrl(address), headers: [] };
        return [await client.send(request, ({ status }) => status < 400)];
      } catch (error) {
        if (step.run.signal.aborted || /^($|ftp:|file:|jar:)/i.test(address)) throw error;
        step.log.write('Debug', messageOf(error));
        return [false];
      }
    });
  },
});
