import { failed } from '../../../errors.js';
import { LIMITS } from '../../../limits.js';
import type { Batch } from '../../../rows/batch.js';
import { storeRows, type StoredRows } from '../../../rows/stored-rows.js';
import { compileComparison } from '../../../values/comparison.js';
import type { Value } from '../../../values/types.js';
import type { ExecutorSettings } from './settings.js';

/** Whether a row starts a new group. */
type Boundary = (batch: Batch, row: number) => boolean;

/** Cuts rows into the groups that a child runs for: by size, by a field, by time, or all in one. */
export async function* groupsOf(
  batches: AsyncIterable<Batch>,
  settings: ExecutorSettings,
): AsyncGenerator<StoredRows> {
  let startsGroup: Boundary | undefined;
  let rows: StoredRows['rows'] = [];
  let fields: StoredRows['fields'] = [];
  let began = Date.now();
  const take = () => {
    const group = { fields, rows };
    [rows, began] = [[], Date.now()];
    return group;
  };
  for await (const batch of batches) {
    startsGroup ??= compileBoundary(batch, settings, () => Date.now() - began);
    const stored = storeRows(batch);
    fields = stored.fields;
    for (const [index, row] of stored.rows.entries()) {
      if (startsGroup(batch, index) && rows.length > 0) yield take();
      if (rows.push(row) === settings.groupSize) yield take();
    }
    if (rows.length > LIMITS.resultRows) {
      throw failed(`a group has more rows than the limit of ${LIMITS.resultRows}`);
    }
  }
  if (rows.length > 0) yield take();
}

function compileBoundary(
  { layout }: Batch,
  settings: ExecutorSettings,
  age: () => number,
): Boundary {
  const { groupSize, groupField, groupMilliseconds } = settings;
  if (groupSize >= 0) return () => false;
  if (groupField === '') return () => groupMilliseconds > 0 && age() >= groupMilliseconds;
  const index = layout.require(groupField);
  const compare = compileComparison(layout.fields[index]);
  let last: Value = null;
  return (batch, row) => {
    const before = last;
    last = batch.columns[index].get(row);
    // As in Kettle, rows with a null join the group that follows them.
    return before !== null && compare(before, last) !== 0;
  };
}
