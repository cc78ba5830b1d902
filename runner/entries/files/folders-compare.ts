import type { FileRef } from '../../files/file-ref.js';
import type { TreeEntry } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { choice, expanded, flag, type Settings } from '../../kettle/settings.js';
import { haveSameContent } from './same-content.js';
import { compileMask, contentsOf, requireExisting } from './selection.js';

const settings = {
  first: expanded('filename1'),
  second: expanded('filename2'),
  deep: flag('include_subfolders'),
  only: choice('compareonly', ['all', 'only_files', 'only_folders', 'specify'], 'all'),
  mask: expanded('wildcard'),
  comparesSize: flag('compare_filesize'),
  comparesContent: flag('compare_filecontent'),
};

type Comparison = Settings<typeof settings>;

export default defineEntry({
  ids: ['FOLDERS_COMPARE'],
  summary: 'Is true if two folders hold the same names and, if asked, sizes and contents.',
  departures: [
    'Files are paired by their paths. Kettle pairs them by name, and so skips some in subfolders.',
  ],
  settings,
  async run({ settings, options, log }) {
    const places = [settings.first, settings.second].map((name) => resolveFile(name, options));
    const [first, second] = await Promise.all(places.map(requireExisting));
    if (first.kind !== second.kind) return false;
    if (first.kind === 'file') return haveSameContent(places);
    const [left, right] = await Promise.all(places.map((place) => compared(place, settings)));
    for (const path of new Set([...left.keys(), ...right.keys()])) {
      if (await areAlike(left.get(path), right.get(path), settings)) continue;
      log.basic(`the folders differ in ${path}`);
      return false;
    }
    return true;
  },
});

async function compared(
  folder: FileRef,
  { deep, only, mask }: Comparison,
): Promise<Map<string, TreeEntry>> {
  const matches = compileMask(only === 'specify' ? mask : '');
  const wanted = (await contentsOf(folder, deep)).filter(
    ({ kind, file }) =>
      only !== (kind === 'file' ? 'only_folders' : 'only_files') && matches(file.name),
  );
  return new Map(wanted.map((one) => [one.relativePath, one]));
}

async function areAlike(
  left: TreeEntry | undefined,
  right: TreeEntry | undefined,
  { comparesSize, comparesContent }: Comparison,
): Promise<boolean> {
  if (!left || left.kind !== right?.kind) return false;
  if (left.kind === 'folder' || !(comparesSize || comparesContent)) return true;
  return left.size === right.size && (!comparesContent || haveSameContent([left.file, right.file]));
}
