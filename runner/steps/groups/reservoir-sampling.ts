import { failed } from '../../errors.js';
import { expanded } from '../../kettle/settings.js';
import { parseInteger } from '../../kettle/xml.js';
import type { Row } from '../../rows/batch.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import type { Input } from '../../transformation/step.js';
import { javaDoubles } from './java-random.js';

/** Kettle throws away this many numbers before it samples. */
const WARM_UP_DRAWS = 100;

export default defineStep({
  ids: ['ReservoirSampling'],
  summary: 'Keeps a seeded random sample: all rows if its size is 0, and none if it is negative.',
  limits: ['The sample is held in memory.'],
  settings: {
    size: expanded('reservoir_sampling/sample_size', '100'),
    seed: expanded('reservoir_sampling/seed', '1'),
  },
  needsAllRows: true,
  fields: sameFields,
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const size = wholeNumber('sample size', step.settings.size);
    const seed = wholeNumber('seed', step.settings.seed);
    if (size === 0) for await (const batch of step.input) await step.output.send(batch);
    if (size <= 0) return;
    const writer = step.output.rows(await step.input.layout());
    for (const row of await sample(step.input, size, javaDoubles(seed))) {
      writer.add(row);
      if (writer.isFull) await writer.flush();
    }
  },
});

function wholeNumber(what: string, text: string): number {
  const value = parseInteger(text, NaN);
  if (Number.isNaN(value)) throw failed(`the ${what} is "${text}", and must be a whole number`);
  return value;
}

async function sample(input: Input, size: number, random: () => number): Promise<Row[]> {
  for (let draw = 0; draw < WARM_UP_DRAWS; draw++) random();
  const rows: Row[] = [];
  let seen = 0;
  for await (const batch of input) {
    for (let row = 0; row < batch.length; row++, seen++) {
      if (seen < size) rows.push(batch.row(row));
      else if (random() < size / seen) rows[Math.floor(size * random())] = batch.row(row);
    }
  }
  return rows;
}
