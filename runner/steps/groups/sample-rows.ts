import { failed } from '../../errors.js';
import { expanded } from '../../kettle/settings.js';
import { ValueColumn } from '../../rows/column.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Logger } from '../../telemetry/log.js';
import { counterField } from './counter-field.js';

export default defineStep({
  ids: ['SampleRows'],
  summary: 'Keeps the rows that have the listed line numbers.',
  departures: ['Ranges may overlap, and a part of the list that is ignored is warned of.'],
  settings: { lines: expanded('linesrange'), lineField: expanded('linenumfield') },
  needsAllRows: true,
  fields: ({ settings: { lineField }, input, name }) =>
    input.append(lineField ? [counterField(lineField, name)] : []),
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const ranges = parseRanges(step.settings.lines, step.log);
    const output = await step.outputLayout();
    let first = 1;
    for await (const batch of step.input) {
      const lines = [];
      for (let line = first; line < first + batch.length; line++) {
        if (ranges.some(({ from, to }) => line >= from && line <= to)) lines.push(line);
      }
      const kept = batch.take(lines.map((line) => line - first));
      const added = step.settings.lineField ? [new ValueColumn(lines)] : [];
      await step.output.send(kept.extend(output, added));
      first += batch.length;
    }
  },
});

function parseRanges(list: string, log: Logger): { from: number; to: number }[] {
  return list.split(',').flatMap((part) => {
    const match = /^(\d+)(?:\.\.(\d+))?$/.exec(part);
    if (!match) {
      log.warn(`"${part}" is ignored: write lines like 1,5..9 with no spaces`);
      return [];
    }
    const [from, to] = [Number(match[1]), Number(match[2] ?? match[1])];
    if (from > to) throw failed(`the range ${part} ends before it starts`);
    return { from, to };
  });
}
