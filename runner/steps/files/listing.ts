import type { FolderEntry } from '../../files/file-ref.js';
import { expanded, flag, integer, type Settings } from '../../kettle/settings.js';
import type { Batch, Row } from '../../rows/batch.js';
import type { Step } from '../../transformation/step.js';
import type { Field } from '../../values/types.js';
import { addedField } from './file-details.js';
import { fileListSetting } from './file-list.js';

/** What GetFileNames and GetSubFolders have in common. */
export const LISTING_SETTINGS = {
  files: fileListSetting(),
  includesRowNumber: flag('rownum'),
  rowNumberField: expanded('rownum_field'),
  limit: integer('limit', 0),
};

type ListingSettings = Settings<typeof LISTING_SETTINGS>;

export const LISTING_LIMIT = 'As in Kettle, a limit of N gives N - 1 rows, and at least one.';

export function rowNumberFields(settings: ListingSettings, origin: string): Field[] {
  return settings.includesRowNumber ? [addedField(settings.rowNumberField, 'Integer', origin)] : [];
}

export interface Listing {
  leading: Row;
  entries: FolderEntry[];
}

/** One listing for each input row. */
export async function* listingsByRow(
  step: Step,
  bind: (batch: Batch) => (row: number) => Promise<FolderEntry[]>,
): AsyncGenerator<Listing> {
  for await (const batch of step.input) {
    const find = bind(batch);
    for (let row = 0; row < batch.length; row++) {
      yield { leading: batch.row(row), entries: await find(row) };
    }
  }
}

export async function writeListings(
  step: Step<ListingSettings>,
  listings: AsyncIterable<Listing> | Listing[],
  describe: (entry: FolderEntry) => Promise<Row>,
): Promise<void> {
  const { limit, includesRowNumber } = step.settings;
  const writer = step.output.rows(await step.outputLayout());
  let count = 0;
  for await (const { leading, entries } of listings) {
    for (const entry of entries) {
      count++;
      writer.add([...leading, ...(await describe(entry)), ...(includesRowNumber ? [count] : [])]);
      if (limit > 0 && count + 1 >= limit) return;
      if (writer.isFull) await writer.flush();
    }
  }
}
