import { choice, group, integer, list, text } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import { ValueColumn, type Column } from '../../rows/column.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Value } from '../../values/types.js';
import { groupFieldsSetting } from './aggregates/settings.js';
import { KeyFields } from './keys/key-fields.js';
import { readGroups, UNGROUPED_INPUT_LIMIT } from './keys/read-groups.js';

const look = group({
  name: text('aggregate'),
  subject: text('subject'),
  direction: choice('type', { LEAD: 1, LAG: -1 }, 1),
  distance: integer('valuefield', 1),
});

export default defineStep({
  ids: ['AnalyticQuery'],
  summary: 'Adds values from rows ahead or behind within a group.',
  limits: [UNGROUPED_INPUT_LIMIT],
  settings: { groupFields: groupFieldsSetting, looks: list('fields/field', look) },
  needsAllRows: true,
  needsSortedInput: ({ groupFields }) => groupFields.length > 0,
  fields: ({ settings, input, name: origin }) =>
    input.append(
      settings.looks.map(({ name, subject }) => {
        return { ...input.field(subject), name, origin, lazy: undefined };
      }),
    ),
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { groupFields, looks } = step.settings;
    const [input, output] = [await step.input.layout(), await step.outputLayout()];
    const window = new Window(
      looks.map(({ subject, direction, distance }) => ({
        field: input.require(subject),
        offset: direction * distance,
      })),
    );
    const waiting: Batch[] = [];
    await readGroups(step, KeyFields.named(input, groupFields), {
      add: (batch, start, end) => window.add(batch, start, end),
      close: () => window.closeGroup(),
      async flush(batch) {
        if (batch) waiting.push(batch);
        while (waiting.length > 0 && (!batch || window.seesPast(waiting[0].length))) {
          const next = waiting.shift()!;
          await step.output.send(next.extend(output, window.take(next.length)));
        }
      },
    });
  },
});

interface Look {
  field: number;
  offset: number;
}

/** The subjects and groups of the rows not yet sent, and of as many before as a look can reach. */
class Window {
  readonly #looks: Look[];
  readonly #reach: number;
  readonly #values: Value[][];
  readonly #groups: number[] = [];
  #group = 0;
  /** The position of the first row not yet sent. */
  #next = 0;

  constructor(looks: Look[]) {
    this.#looks = looks;
    this.#reach = Math.max(0, ...looks.map(({ offset }) => Math.abs(offset)));
    this.#values = looks.map(() => []);
  }

  add({ columns }: Batch, start: number, end: number): void {
    for (let row = start; row < end; row++) this.#groups.push(this.#group);
    this.#looks.forEach(({ field }, i) => {
      for (let row = start; row < end; row++) this.#values[i].push(columns[field].get(row));
    });
  }

  closeGroup(): void {
    this.#group++;
  }

  seesPast(count: number): boolean {
    return this.#next + count + this.#reach <= this.#groups.length;
  }

  /** The added columns of the next rows. */
  take(count: number): Column[] {
    const groups = this.#groups;
    const columns = this.#looks.map(({ offset }, i) => {
      const seenFrom = (at: number) =>
        groups[at + offset] === groups[at] ? this.#values[i][at + offset] : null;
      return new ValueColumn(Array.from({ length: count }, (_, row) => seenFrom(this.#next + row)));
    });
    const unreachable = Math.max(0, this.#next + count - this.#reach);
    for (const held of [groups, ...this.#values]) held.splice(0, unreachable);
    this.#next += count - unreachable;
    return columns;
  }
}
