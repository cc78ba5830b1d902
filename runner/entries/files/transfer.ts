import { failed } from '../../errors.js';
import type { FileRef } from '../../files/file-ref.js';
import type { TreeEntry } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import type { Entry } from '../../job/entry.js';
import { flag, noEffect, type Settings } from '../../kettle/settings.js';
import {
  compileMask,
  contentsOf,
  lines,
  linesOf,
  requireExisting,
  requireFolder,
} from './selection.js';
import type { Tally } from './tally.js';

/** Spoon puts this before a name that belongs to no Hadoop cluster. */
const SPOON_PREFIX = /^EMPTY_(SOURCE|DEST)_URL-\d+-/;

/** What COPY_FILES and MOVE_FILES have in common. */
export const TRANSFER_SETTINGS = {
  lines: lines('source_filefolder', 'destination_filefolder', 'wildcard'),
  deep: flag('include_subfolders'),
  takesFolders: flag(['copy_empty_folders', 'move_empty_folders']),
  targetIsFile: flag('destination_is_a_file'),
  createsFolder: flag('create_destination_folder'),
  addsToResult: flag('add_result_filesname'),
  clusters: noEffect(
    'fields/field/source_configuration_name',
    'fields/field/destination_configuration_name',
  ),
};

export interface Transfer {
  /** Each file and folder to take, with its path below `folder`. Folders come before their files. */
  items: TreeEntry[];
  folder: FileRef;
  /** Whether the source names one file. */
  isSingle: boolean;
}

/** Works out what each line of the entry takes, and where to. */
export function eachTransfer(
  entry: Entry<Settings<typeof TRANSFER_SETTINGS>>,
  tally: Tally,
  work: (transfer: Transfer) => Promise<void>,
): Promise<void> {
  const { deep, takesFolders, targetIsFile, createsFolder } = entry.settings;
  const complete = linesOf(entry, entry.settings.lines).filter(([, target]) => target !== '');
  return tally.each(complete, async ([from, to, mask]) => {
    const [source, target] = [from, to].map((name) =>
      resolveFile(name.replace(SPOON_PREFIX, ''), entry.options),
    );
    const info = await requireExisting(source);
    const isSingle = info.kind === 'file';
    if (!isSingle && targetIsFile) throw failed(`the folder ${source.path} cannot become a file`);
    const folder = targetIsFile ? target.parent() : target;
    await requireFolder(folder, createsFolder);
    if (isSingle) {
      const intoFolder = (await target.stat())?.kind === 'folder';
      const item = { ...info, file: source, relativePath: intoFolder ? source.name : target.name };
      return work({ items: [item], folder: intoFolder ? target : folder, isSingle });
    }
    const matches = compileMask(mask);
    const items = (await contentsOf(source, deep)).filter(({ kind, file }) =>
      kind === 'file' ? matches(file.name) : deep && takesFolders && mask === '',
    );
    return work({ items, folder, isSingle });
  });
}

/** Deletes the folders among the items that their files have left empty. */
export async function deleteEmptied(items: TreeEntry[]): Promise<void> {
  for (const { kind, file } of items.toReversed()) {
    if (kind === 'folder' && (await file.stat()) && (await file.list()).length === 0)
      await file.delete();
  }
}
