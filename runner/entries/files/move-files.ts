import path from 'node:path';
import { failed } from '../../errors.js';
import type { FileRef } from '../../files/file-ref.js';
import { moveFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { choice, expanded, flag, type Settings } from '../../kettle/settings.js';
import { currentTime } from '../../options.js';
import { requireFolder } from './selection.js';
import { fileStamp, stamped, stampMask } from './stamp.js';
import { successRule, Tally } from './tally.js';
import { deleteEmptied, eachTransfer, TRANSFER_SETTINGS } from './transfer.js';

const UNIQUE_MASK = 'ddMMyyyy_HHmmssSSS';
const ON_CLASH = ['do_nothing', 'overwrite_file', 'unique_name', 'fail'] as const;

const settings = {
  ...TRANSFER_SETTINGS,
  flattens: flag('DoNotKeepFolderStructure'),
  simulates: flag('simulate'),
  stamp: fileStamp,
  stampsStem: flag('AddDateBeforeExtension'),
  rule: successRule('nr_errors_less_than'),
  onClash: choice('iffileexists', [...ON_CLASH, 'delete_file', 'move_file'], 'do_nothing'),
  asideFolder: expanded('destinationFolder'),
  createsAsideFolder: flag('create_move_to_folder'),
  onClashAside: choice('ifmovedfileexists', ON_CLASH, 'do_nothing'),
  asideStamp: stampMask({
    date: 'add_moved_date',
    time: 'add_moved_time',
    usesMask: 'SpecifyMoveFormat',
    mask: 'moved_date_time_format',
  }),
  stampsAsideStem: flag('AddMovedDateBeforeExtension'),
};

type MoveEntry = Entry<Settings<typeof settings>>;

export default defineEntry({
  ids: ['MOVE_FILES'],
  summary: 'Moves or renames files, with a choice of what to do where the target exists.',
  departures: [
    'The files of a subfolder move one by one, so a folder at the target is never replaced.',
  ],
  writes: true,
  settings,
  async run(entry) {
    const {
      rule,
      onClash,
      asideFolder,
      createsAsideFolder,
      flattens,
      simulates,
      stamp,
      stampsStem,
    } = entry.settings;
    if (onClash === 'move_file')
      await requireFolder(resolveFile(asideFolder, entry.options), createsAsideFolder);
    const tally = new Tally(entry, rule);
    await eachTransfer(entry, tally, async ({ items, folder, isSingle }) => {
      await tally.each(items, async ({ kind, file, relativePath }) => {
        const place = flattens ? path.posix.basename(relativePath) : relativePath;
        if (kind === 'folder') return simulates ? undefined : folder.child(place).makeFolder();
        const target = folder.child(stamped(place, stamp, currentTime(entry.options), stampsStem));
        if (await move(entry, file, target)) tally.done++;
        else if (isSingle) throw failed(`${target.path} exists, so ${file.path} was not moved`);
      });
      if (!simulates) await deleteEmptied(items);
    });
    entry.result.counts.written = tally.done;
    return tally.succeeded;
  },
});

/** False if the file is left where it is. */
async function move(entry: MoveEntry, file: FileRef, wanted: FileRef): Promise<boolean> {
  const { onClash, simulates, addsToResult } = entry.settings;
  const clashes = (await wanted.stat()) !== undefined;
  if (clashes && onClash === 'delete_file') {
    if (!simulates && wanted.url !== file.url) await file.delete();
    return true;
  }
  const target = clashes ? await wayOutOfClash(entry, wanted) : wanted;
  if (!target) return false;
  if (!simulates) await moveFile(file, target, { createFolder: true });
  // Kettle adds no file to the result under these two choices, even if there was no clash.
  if (addsToResult && onClash !== 'fail' && onClash !== 'do_nothing')
    entry.addResultFile(target.url);
  return true;
}

async function wayOutOfClash(
  { settings, options }: MoveEntry,
  wanted: FileRef,
): Promise<FileRef | undefined> {
  const { onClash, onClashAside, asideFolder, asideStamp, stampsAsideStem } = settings;
  if (onClash !== 'move_file') return settle(onClash, wanted, UNIQUE_MASK, stampsAsideStem);
  const name = stamped(wanted.name, asideStamp, currentTime(options), stampsAsideStem);
  const aside = resolveFile(asideFolder, options).child(name);
  return (await aside.stat()) ? settle(onClashAside, aside, `_${UNIQUE_MASK}`, false) : aside;
}

async function settle(
  choice: string,
  taken: FileRef,
  mask: string,
  stampsStem: boolean,
): Promise<FileRef | undefined> {
  if (choice === 'fail') throw failed(`${taken.path} exists already`);
  if (choice !== 'unique_name') return choice === 'overwrite_file' ? taken : undefined;
  for (let time = Date.now(); ; time++) {
    const unique = taken.parent().child(stamped(taken.name, mask, time, stampsStem));
    if (!(await unique.stat())) return unique;
  }
}
