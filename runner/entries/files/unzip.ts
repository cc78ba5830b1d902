import fs from 'node:fs/promises';
import { failed } from '../../errors.js';
import { readArchive, type Member } from '../../files/archive.js';
import { attempt } from '../../files/file-errors.js';
import type { FileRef } from '../../files/file-ref.js';
import { writeWholeFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { choice, expanded, flag, type Settings } from '../../kettle/settings.js';
import { LIMITS } from '../../limits.js';
import { currentTime } from '../../options.js';
import { afterwards, prepareDisposal } from './afterwards.js';
import { compileMask, filesAt, linesOf, requireExisting, requireFolder } from './selection.js';
import { archiveStamp, stamped, UNIQUE_STAMP, withoutExtension } from './stamp.js';
import { successRule, Tally } from './tally.js';

/** Whether a file that exists is replaced, by its size and that in the archive. */
const REPLACES: Record<string, (packed: number, present: number) => boolean> = {
  SKIP: () => false,
  OVERWRITE: () => true,
  OVERWRITE_DIFF_SIZE: (packed, present) => packed !== present,
  OVERWRITE_EQUAL_SIZE: (packed, present) => packed === present,
  OVERWRITE_ZIP_BIG: (packed, present) => packed > present,
  OVERWRITE_ZIP_BIG_EQUAL: (packed, present) => packed >= present,
  OVERWRITE_ZIP_BIG_SMALL: (packed, present) => packed < present,
  OVERWRITE_ZIP_BIG_SMALL_EQUAL: (packed, present) => packed <= present,
};

const settings = {
  source: expanded('zipfilename'),
  sourceMask: expanded('wildcardSource'),
  fromRows: flag('isfromprevious'),
  include: expanded('wildcard'),
  exclude: expanded('wildcardexclude'),
  folder: expanded('targetdirectory'),
  createsFolder: flag('createfolder'),
  usesSubfolder: flag('rootzip'),
  stamp: archiveStamp,
  stampsOwnTime: flag('addOriginalTimestamp'),
  keepsTime: flag('setOriginalModificationDate'),
  onClash: choice<string>('iffileexists', [...Object.keys(REPLACES), 'UNIQ', 'FAIL'], 'SKIP'),
  addsToResult: flag('addfiletoresult'),
  rule: successRule('nr_limit'),
  afterwards,
};

type UnzipEntry = Entry<Settings<typeof settings>>;

export default defineEntry({
  ids: ['UNZIP'],
  summary: 'Unpacks a Zip archive, or the matching archives in a folder.',
  limits: [
    `An archive may expand to ${LIMITS.unzippedBytes} bytes, or to ${LIMITS.unzipRatio} times its size if that is more.`,
    'An archive with a name that leads out of the target folder is refused.',
  ],
  departures: [
    'An archive is not deleted or moved if one of its files could not be unpacked.',
    'A file that exists keeps its content when a unique name is asked for; Kettle replaces it.',
  ],
  writes: true,
  settings,
  async run(entry) {
    const { settings, options, result } = entry;
    const folder = resolveFile(settings.folder, options);
    await requireFolder(folder, settings.createsFolder);
    const dispose = await prepareDisposal(entry);
    const listed = [[settings.source, settings.sourceMask]];
    if (!settings.fromRows && settings.source === '') throw failed('no archive is named');
    const tally = new Tally(entry, settings.rule);
    await tally.each(
      linesOf(entry, { fromRows: settings.fromRows, width: 2, listed }),
      async ([name, mask]) => {
        await tally.each(await archivesAt(resolveFile(name, options), mask), async (archive) => {
          const errorsBefore = result.errors;
          const root = settings.usesSubfolder
            ? folder.child(withoutExtension(archive.name))
            : folder;
          await tally.each(await wantedMembers(entry, archive), (member) =>
            unpack(entry, member, root),
          );
          if (result.errors > errorsBefore) return;
          await dispose(archive);
          tally.done++;
        });
      },
    );
    result.counts.written = tally.done;
    return tally.succeeded;
  },
});

async function archivesAt(place: FileRef, mask: string): Promise<FileRef[]> {
  if ((await requireExisting(place)).kind === 'file') return [place];
  const matches = compileMask(mask);
  return (await filesAt(place, '', false))
    .map(({ file }) => file)
    .filter((file) => matches(file.path));
}

/** Kettle matches the masks against the whole URL of a file in the archive. */
async function wantedMembers({ settings }: UnzipEntry, archive: FileRef): Promise<Member[]> {
  const matches = compileMask(settings.include, settings.exclude);
  const members = await readArchive(archive);
  return members.filter(
    ({ kind, name }) => kind === 'folder' || matches(`zip:${archive.url}!/${name}`),
  );
}

async function unpack(entry: UnzipEntry, member: Member, root: FileRef): Promise<void> {
  if (member.kind === 'folder') return root.child(member.name).makeFolder();
  const target = await targetFor(entry, member, root);
  if (!target) return;
  await attempt('unzip', member.name, async () =>
    writeWholeFile(target, await member.open(), { createFolder: true }),
  );
  const time = new Date(member.modified);
  if (entry.settings.keepsTime && target.localPath) await fs.utimes(target.localPath, time, time);
  if (entry.settings.addsToResult) entry.addResultFile(target.url);
}

async function targetFor(
  { settings, options }: UnzipEntry,
  member: Member,
  root: FileRef,
): Promise<FileRef | undefined> {
  const { stamp, stampsOwnTime, onClash } = settings;
  const name = stamped(member.name, stamp, stampsOwnTime ? member.modified : currentTime(options));
  const target = root.child(name);
  const present = await target.stat();
  if (!present) return target;
  if (onClash === 'FAIL') throw failed(`${target.path} exists already`);
  if (onClash === 'UNIQ') return root.child(stamped(name, UNIQUE_STAMP, Date.now()));
  return REPLACES[onClash](member.size, present.size) ? target : undefined;
}
