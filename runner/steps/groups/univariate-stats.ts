import { failed } from '../../errors.js';
import { flag, group, list, parsed, text } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileConversion } from '../../values/conversion.js';
import { isNumeric } from '../../values/type-names.js';
import { createDefaultField } from '../../values/defaults.js';

const request = group({
  source: text('source_field_name'),
  wanted: group({
    N: flag('N', true),
    mean: flag('mean', true),
    stdDev: flag('stdDev', true),
    min: flag('min', true),
    max: flag('max', true),
    median: flag('median', true),
  }),
  /** From 0 to 1; anything else for none. */
  share: parsed('percentile', parseFloat),
  interpolates: flag('interpolate', true),
});
type Request = ReturnType<typeof request.read>;
type Figure = keyof Request['wanted'];

export default defineStep({
  ids: ['UnivariateStats'],
  summary: 'Writes one row of statistics of numeric fields.',
  limits: ['For a median or a percentile, all values are held in memory.'],
  departures: [
    'The maximum of values that are all 0 or less is right. Kettle gives 4.9E-324.',
    'With no values the count is 0 and the rest is NaN, where Kettle crashes or gives extreme numbers.',
  ],
  settings: { requests: list('univariate_stats', request) },
  needsAllRows: true,
  fields({ settings, name: origin }) {
    const names = settings.requests.flatMap(resultNames);
    return Layout.EMPTY.append(names.map((name) => createDefaultField(name, 'Number', { origin })));
  },
  async run(step) {
    const tallies = step.settings.requests.map((one) => new Tally(one));
    for await (const batch of step.input) {
      for (const tally of tallies) tally.add(batch);
    }
    const row = tallies.flatMap((tally) => tally.results());
    await step.output.send(Batch.fromRows(await step.outputLayout(), [row]));
  },
});

function figuresOf({ wanted }: Request): Figure[] {
  return (Object.keys(wanted) as Figure[]).filter((figure) => wanted[figure]);
}

function resultNames(one: Request): string[] {
  const percentile = one.share >= 0 ? [`${Number((one.share * 100).toFixed(2))}th percentile`] : [];
  return [...figuresOf(one), ...percentile].map((label) => `${one.source}(${label})`);
}

class Tally {
  readonly #request: Request;
  readonly #values: number[] = [];
  #count = 0;
  #sum = 0;
  #squares = 0;
  #min = NaN;
  #max = NaN;

  constructor(request: Request) {
    this.#request = request;
  }

  add({ layout, columns, length }: Batch): void {
    const { source, wanted, share } = this.#request;
    const field = layout.field(source);
    if (!isNumeric(field.type)) throw failed(`${field.type} is not numeric`, { field: source });
    const [column, toNumber] = [
      columns[layout.require(source)],
      compileConversion(field, 'Number'),
    ];
    for (let row = 0; row < length; row++) {
      const value = toNumber(column.get(row));
      if (value === null) continue;
      if (wanted.median || share >= 0) this.#values.push(value);
      if (this.#count++ === 0) this.#min = this.#max = value;
      this.#sum += value;
      this.#squares += value * value;
      if (value < this.#min) this.#min = value;
      if (value > this.#max) this.#max = value;
    }
  }

  results(): number[] {
    const { share, interpolates } = this.#request;
    const count = this.#count;
    const sorted = Float64Array.from(this.#values).sort();
    const quantile = (at: number) => (count === 0 ? NaN : quantileOf(sorted, at, interpolates));
    const variance = (this.#squares - (this.#sum * this.#sum) / count) / (count - 1);
    const figures: Record<Figure, number> = {
      N: count,
      mean: this.#sum / count,
      stdDev: count === 1 ? Infinity : Math.sqrt(Math.max(0, variance)),
      min: this.#min,
      max: this.#max,
      median: quantile(0.5),
    };
    const results = figuresOf(this.#request).map((figure) => figures[figure]);
    return share >= 0 ? [...results, quantile(share)] : results;
  }
}

function quantileOf(sorted: Float64Array, share: number, interpolates: boolean): number {
  const position = share * (interpolates ? sorted.length + 1 : sorted.length);
  const below = Math.floor(position);
  if (position <= (interpolates ? 1 : 0)) return sorted[0];
  if (position >= sorted.length) return sorted[sorted.length - 1];
  if (!interpolates) {
    return position > below ? sorted[below] : (sorted[below - 1] + sorted[below]) / 2;
  }
  const weight = below + 1 - position;
  return weight * sorted[below - 1] + (1 - weight) * sorted[below];
}
