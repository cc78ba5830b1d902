import { expanded, flag, integer, list, parsed, text } from '../../kettle/settings.js';
import { parseLogLevel } from '../../telemetry/log.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { compileFormatter } from '../../values/conversion.js';

export default defineStep({
  ids: ['WriteToLog'],
  summary: 'Logs a message and the values of fields for each row, and passes the rows on.',
  settings: {
    level: parsed('loglevel', (code) => parseLogLevel(code) ?? (code ? 'Rowlevel' : 'Basic')),
    showsNames: flag('displayHeader'),
    isLimited: flag('limitRows'),
    limit: integer('limitRowsNumber', 5),
    message: expanded('logmessage'),
    names: list('fields/field', text('name')),
  },
  fields: sameFields,
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { level, showsNames, isLimited, limit, message, names } = step.settings;
    const input = await step.input.layout();
    const indices =
      names.length > 0 ? names.map((n) => input.require(n)) : [...input.fields.keys()];
    const shown = indices.map((index) => {
      const field = input.fields[index];
      return {
        index,
        label: showsNames ? `${field.name} = ` : '',
        format: compileFormatter(field),
      };
    });
    const rowsToLog = isLimited ? Math.max(1, limit) : Infinity;
    const last = step.log.shows(level) ? rowsToLog : 0;
    let logged = 0;
    for await (const batch of step.input) {
      for (let row = 0; row < batch.length && logged < last; row++) {
        const lines = [
          `\n------------> Linenr ${++logged}------------------------------`,
          ...(message ? [`${message}\n`] : []),
          ...shown.map(({ index, label, format }) => label + format(batch.columns[index].get(row))),
          '\n====================',
        ];
        step.log.write(level, lines.join('\n'));
      }
      await step.output.send(batch);
    }
  },
});
