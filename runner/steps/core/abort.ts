import { failed } from '../../errors.js';
import { choice, expanded, expandedInteger, flag } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { compileFormatter } from '../../values/conversion.js';

export default defineStep({
  ids: ['Abort'],
  summary: 'Ends the transformation when more rows reach it than a threshold allows.',
  settings: {
    threshold: expandedInteger('row_threshold', 0),
    message: expanded('message'),
    alwaysLogsRows: flag('always_log_rows'),
    option: choice('abort_option', ['', 'ABORT', 'ABORT_WITH_ERROR', 'SAFE_STOP'], ''),
    // Kettle 8.0's form of the option.
    withError: flag('abort_with_error', true),
  },
  fields: sameFields,
  async run(step) {
    const { threshold, alwaysLogsRows, withError } = step.settings;
    const option = step.settings.option || (withError ? 'ABORT_WITH_ERROR' : 'ABORT');
    const lastRow = Math.max(0, threshold) + 1;
    const level = alwaysLogsRows ? 'Minimal' : 'Rowlevel';
    const formatters = (await step.input.layout()).fields.map(compileFormatter);
    const describe = (batch: Batch, row: number) =>
      formatters.map((format, i) => `[${format(batch.columns[i].get(row))}]`).join(', ');
    let seen = 0;
    for await (const batch of step.input) {
      const fatal = lastRow - seen - 1;
      for (let row = 0; step.log.shows(level) && row < Math.min(batch.length, fatal); row++) {
        step.log.write(level, `Row nr ${seen + row + 1} : ${describe(batch, row)}`);
      }
      seen += batch.length;
      const aborts = fatal >= 0 && fatal < batch.length;
      await step.output.send(aborts && option !== 'SAFE_STOP' ? batch.slice(0, fatal + 1) : batch);
      if (!aborts) continue;
      step.log.error(`Row nr ${lastRow} causing abort : ${describe(batch, fatal)}`);
      const message = step.settings.message || `Aborting after having seen ${lastRow} rows.`;
      if (option === 'ABORT_WITH_ERROR') throw failed(message, { row: lastRow });
      step.log.error(message);
      step.run.stop(option === 'ABORT' ? 'abort' : 'safe');
      if (option === 'ABORT') return;
    }
  },
});
