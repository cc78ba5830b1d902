import { failed } from '../../errors.js';
import { readArchive, writeArchive, type Member } from '../../files/archive.js';
import type { FileRef } from '../../files/file-ref.js';
import type { TreeEntry } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { choice, expanded, flag, noEffect, parsed, type Settings } from '../../kettle/settings.js';
import { currentTime } from '../../options.js';
import { afterwards, prepareDisposal, type Disposal } from './afterwards.js';
import { compileMask, filesAt, linesOf, requireExisting } from './selection.js';
import { archiveStamp, stamped, UNIQUE_STAMP } from './stamp.js';

const settings = {
  source: expanded('sourcedirectory'),
  include: expanded('wildcard'),
  exclude: expanded('wildcardexclude'),
  deep: flag('include_subfolders'),
  archive: expanded('zipfilename'),
  stamp: archiveStamp,
  fromRows: flag('isfromprevious'),
  /** How many parts of its path a single file from a row keeps; 0 for all. */
  keptParts: parsed('stored_source_path_depth', (text, variables) =>
    Number(/^\d+/.exec(variables.expand(text))?.[0] ?? 1),
  ),
  level: choice('compressionrate', { '-1': 6, 0: 0, 1: 6, 2: 9, 3: 1 }, 6),
  onClash: choice(
    'ifzipfileexists',
    { '-1': 'replace', 0: 'rename', 1: 'append', 2: 'keep', 3: 'fail' },
    'replace',
  ),
  unused: noEffect('createparentfolder'),
  addsToResult: flag('addfiletoresult'),
  afterwards,
};

type ZipEntry = Entry<Settings<typeof settings>>;

export default defineEntry({
  ids: ['ZIP_FILE'],
  summary: 'Packs a file, or the matching files of a folder, into a Zip archive.',
  departures: [
    'If the archive already has a file of that name, appending fails and leaves the archive whole.',
    'An archive that gets a unique name is added to the result under that name.',
  ],
  writes: true,
  settings,
  async run(entry) {
    const { source, include, exclude, archive, stamp, fromRows } = entry.settings;
    const dispose = await prepareDisposal(entry);
    const own = [source, include, exclude, stamped(archive, stamp, currentTime(entry.options))];
    const all = fromRows ? linesOf(entry, { fromRows, width: own.length, listed: [] }) : [own];
    for (const line of all) await pack(entry, line, dispose);
    return true;
  },
});

async function pack(
  entry: ZipEntry,
  [sourceName, include, exclude, name]: string[],
  dispose: Disposal,
): Promise<void> {
  const { onClash, level, addsToResult } = entry.settings;
  const [source, named] = [sourceName, name].map((one) => resolveFile(one, entry.options));
  await requireExisting(source);
  const clash = (await named.stat()) && onClash;
  if (clash === 'fail') throw failed(`${named.path} exists already`);
  const unique = stamped(
    `${named.name.replace(/\.zip$/i, '')}.zip`,
    `_${UNIQUE_STAMP}`,
    Date.now(),
  );
  const archive = clash === 'rename' ? named.parent().child(unique) : named;
  if (clash !== 'keep') {
    const files = (await select(entry, source, include, exclude)).filter(
      ({ file }) => file.url !== archive.url,
    );
    const added = files.map((one): Member => ({
      ...one,
      name: one.relativePath,
      open: () => one.file.read(),
    }));
    const kept = clash === 'append' ? await readArchive(archive) : [];
    const taken = new Set(kept.map((member) => member.name));
    const repeated = added.find((member) => taken.has(member.name));
    if (repeated) throw failed(`${archive.path} holds ${repeated.name} already`);
    await writeArchive(archive, [...kept, ...added], level);
    for (const { file } of files) await dispose(file);
  }
  if (addsToResult) entry.addResultFile(archive.url);
}

async function select(
  { settings }: ZipEntry,
  source: FileRef,
  include: string,
  exclude: string,
): Promise<TreeEntry[]> {
  const all = await filesAt(source, '', settings.deep);
  if (all.at(0)?.file === source) {
    const parts = source.path.split('/').filter(Boolean);
    return [
      {
        ...all[0],
        relativePath: parts.slice(settings.fromRows ? -settings.keptParts : -1).join('/'),
      },
    ];
  }
  const matches = compileMask(include, exclude);
  const byName = all.filter(({ file }) => matches(file.name));
  if ((settings.deep ? byName : all).length === 0)
    throw failed(`${source.path} has no files to pack`);
  // With subfolders, Kettle tests the name and then the whole path too.
  return settings.deep ? byName.filter(({ file }) => matches(file.path)) : byName;
}
