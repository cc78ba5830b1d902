import fs from 'node:fs';
import { expanded, flag, group, integer, list, noEffect, text } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { compileGroupStarts } from './keys/group-starts.js';
import { KeyFields } from './keys/key-fields.js';
import { RowStore } from './row-store.js';
import { MemoryShare } from './sort/memory-share.js';
import { Sorter } from './sort/sorter.js';

const TERTIARY_STRENGTH = 2;

const sortKey = group({
  name: text('name'),
  ascending: flag('ascending'),
  caseSensitive: flag('case_sensitive', true),
  collated: flag('collator_enabled'),
  strength: integer('collator_strength', TERTIARY_STRENGTH),
  presorted: flag('presorted'),
});
type SortKey = ReturnType<typeof sortKey.read>;

export default defineStep({
  ids: ['SortRows'],
  summary: 'Sorts rows, on disk if they do not fit in memory.',
  limits: [
    'The sorts of a process share a fifth of its memory limit, at most 1 GiB, or the megabytes in the variable SAMOVAR_SORT_MEMORY_MB. The sort size is not used.',
    'Rows spill to the sort directory if that is a local folder, and else to the temporary one.',
  ],
  departures: [
    'Rows with equal keys keep their order even when they spill to disk.',
    'Each sort uses its own collator strength; in Kettle, sorts fed by one step race to set a shared one.',
  ],
  settings: {
    keys: list('fields/field', sortKey),
    unique: flag('unique_rows'),
    directory: expanded('directory'),
    tuning: noEffect('prefix', 'sort_size', 'free_memory', 'compress', 'compress_variable'),
  },
  needsAllRows: true,
  fields: ({ settings, input }) => settings.keys.reduce(markSorted, input),
  async run(step) {
    const memory = new MemoryShare(step);
    try {
      if (await step.input.hasRows()) await sortInput(step, memory);
    } finally {
      memory.close();
    }
  },
});

type SortStep = Step<{ keys: SortKey[]; unique: boolean; directory: string }>;

function markSorted(layout: Layout, key: SortKey): Layout {
  const index = layout.indexOf(key.name);
  if (index < 0) return layout;
  return layout.replace(index, {
    ...layout.fields[index],
    descending: !key.ascending,
    ignoreCase: !key.caseSensitive,
    collatorStrength: key.collated ? key.strength : undefined,
    lazy: undefined,
  });
}

async function sortInput(step: SortStep, memory: MemoryShare): Promise<void> {
  const { keys, directory } = step.settings;
  const layout = await step.outputLayout();
  const namesOf = (some: SortKey[]) => some.map(({ name }) => name);
  const key = KeyFields.named(layout, namesOf(keys));
  const sorter = new Sorter(layout, key, memory, () => createSpillFile(directory));
  step.run.onClose(() => sorter.close());
  const output = new SortedOutput(step, layout, key);

  const presorted = namesOf(keys.filter((one) => one.presorted));
  const startsOf = compileGroupStarts(KeyFields.named(await step.input.layout(), presorted));
  for await (const batch of step.input) {
    const starts = startsOf(batch);
    let from = 0;
    for (let start = starts.indexOf(1); start >= 0; start = starts.indexOf(1, start + 1)) {
      if (start > from) await sorter.add(batch.slice(from, start));
      await output.addGroup(sorter.drain());
      from = start;
    }
    await sorter.add(batch.slice(from));
    await output.flush();
  }
  await output.addGroup(sorter.drain());
  await output.flush();
}

async function createSpillFile(directory: string) {
  const { SpillFile } = await import('../../files/spill-file.js');
  return SpillFile.create(fs.existsSync(directory) ? directory : undefined);
}

/** Drops repeats if told to, and joins the rows of small presorted groups into batches. */
class SortedOutput {
  static readonly #SMALL_BATCH = 256;
  readonly #step: SortStep;
  readonly #layout: Layout;
  readonly #key: KeyFields;
  #small: RowStore;

  constructor(step: SortStep, layout: Layout, key: KeyFields) {
    this.#step = step;
    this.#layout = layout;
    this.#key = key;
    this.#small = new RowStore(layout);
  }

  async addGroup(sorted: AsyncIterable<Batch>): Promise<void> {
    const startsOf = this.#step.settings.unique ? compileGroupStarts(this.#key) : undefined;
    for await (const all of sorted) {
      const starts = startsOf?.(all);
      const batch = starts ? all.filter((row) => starts[row] === 1) : all;
      if (all.length < SortedOutput.#SMALL_BATCH) {
        this.#small.append(batch);
      } else {
        await this.flush();
        await this.#step.output.send(batch);
      }
    }
  }

  async flush(): Promise<void> {
    if (this.#small.length === 0) return;
    await this.#step.output.send(this.#small.toBatch());
    this.#small = new RowStore(this.#layout);
  }
}
