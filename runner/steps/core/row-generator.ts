import { setTimeout } from 'node:timers/promises';
import { failed } from '../../errors.js';
import { expanded, expandedInteger, flag, text } from '../../kettle/settings.js';
import { parseInteger } from '../../kettle/xml.js';
import { currentTime } from '../../options.js';
import { BATCH_ROWS } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileParser } from '../../values/conversion.js';
import { createField } from '../../values/types.js';
import { constantLines, repeatRow, valueOfLine } from './constants.js';

export default defineStep({
  ids: ['RowGenerator'],
  summary: 'Writes one row a number of times, or at intervals until the run is stopped.',
  settings: {
    lines: constantLines,
    limit: expanded('limit'),
    neverEnding: flag('never_ending'),
    interval: expandedInteger('interval_in_ms', 0),
    timeField: text('row_time_field'),
    lastTimeField: text('last_time_field'),
  },
  fields({ settings: { lines, neverEnding, timeField, lastTimeField }, name: origin }) {
    const times = neverEnding ? [timeField, lastTimeField].filter(Boolean) : [];
    const fields = [
      ...times.map((name) => createField(name, 'Date')),
      ...lines.map((l) => l.field),
    ];
    return Layout.EMPTY.append(fields.map((field) => ({ ...field, origin })));
  },
  initialise({ settings }) {
    const limit = parseInteger(settings.limit, -1);
    if (limit < 0 && !settings.neverEnding) {
      throw failed(`its limit "${settings.limit}" is not a number of rows`);
    }
    const values = settings.lines.map((line) => valueOfLine(line, compileParser(line.field)));
    return { limit, values };
  },
  async run(step, { limit, values }) {
    const { neverEnding, interval, timeField, lastTimeField } = step.settings;
    const layout = await step.outputLayout();
    for (let left = neverEnding ? 0 : limit; left > 0; left -= BATCH_ROWS) {
      await step.output.send(repeatRow(layout, values, Math.min(left, BATCH_ROWS)));
    }
    for (let last: number | null = null; neverEnding;) {
      const now = currentTime(step.run.options);
      const times = [...(timeField ? [now] : []), ...(lastTimeField ? [last] : [])];
      await step.output.send(repeatRow(layout, [...times, ...values], 1));
      last = now;
      if (interval > 0) await setTimeout(interval, undefined, { signal: step.run.signal });
    }
  },
});
