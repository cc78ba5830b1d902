import type { Batch } from '../../../rows/batch.js';
import type { Step } from '../../../transformation/step.js';
import { compileKey, type Key } from '../../../values/keys.js';
import { compileGroupStarts } from './group-starts.js';
import { reportDisorder, type KeyFields } from './key-fields.js';

const REMEMBERED_KEYS = 20_000;

export const UNGROUPED_INPUT_LIMIT =
  'Ungrouped input is reported when one of the first 20,000 keys comes back after another key.';

/** What a step does with runs of rows that have one key. */
export interface GroupReader {
  /** Rows of the open group, which may come in several parts. */
  add(batch: Batch, start: number, end: number): void;
  /** Ends the group, whose last row this is. */
  close(batch: Batch, row: number): void;
  /** Called after each batch, and after the last group. */
  flush(batch?: Batch): Promise<void>;
}

export async function readGroups(step: Step, key: KeyFields, reader: GroupReader): Promise<void> {
  const startsOf = compileGroupStarts(key);
  const noteGroup = watchForReturningKeys(step, key);
  let previous: Batch | undefined;
  for await (const batch of step.input) {
    const starts = startsOf(batch);
    for (let start = 0, end; start < batch.length; start = end) {
      end = start + 1;
      while (end < batch.length && starts[end] === 0) end++;
      if (starts[start] === 1) {
        if (start > 0) reader.close(batch, start - 1);
        else if (previous) reader.close(previous, previous.length - 1);
        noteGroup(batch, start);
      }
      reader.add(batch, start, end);
    }
    await reader.flush(batch);
    previous = batch;
  }
  if (previous) reader.close(previous, previous.length - 1);
  await reader.flush();
}

/** Groups may come in any order, so only a key that starts a second group is a fault. */
function watchForReturningKeys(step: Step, key: KeyFields): (batch: Batch, row: number) => void {
  const keyOf = compileKey(key.fields);
  const seen = new Set<Key>();
  let isReported = false;
  return (batch, row) => {
    if (isReported) return;
    const values = key.valuesAt(batch, row);
    const id = keyOf(values);
    if (!seen.has(id)) {
      if (seen.size < REMEMBERED_KEYS) seen.add(id);
      return;
    }
    isReported = true;
    const cause = `the input is not sorted: the key ${key.describe(values)} comes back after others`;
    reportDisorder(step, cause, step.metrics.read - batch.length + row + 1);
  };
}
