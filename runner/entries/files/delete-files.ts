import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { flag } from '../../kettle/settings.js';
import { filesAt, lines, linesOf } from './selection.js';
import { Tally, TRY_ALL } from './tally.js';

export default defineEntry({
  ids: ['DELETE_FILES'],
  summary: 'Deletes files, and the files in folders whose names match. Folders stay.',
  writes: true,
  settings: { lines: lines('name', 'filemask'), deep: flag('include_subfolders') },
  async run(entry) {
    const tally = new Tally(entry, TRY_ALL);
    await tally.each(linesOf(entry, entry.settings.lines), async ([name, mask]) => {
      const found = await filesAt(resolveFile(name, entry.options), mask, entry.settings.deep);
      await tally.each(found, ({ file }) => file.delete());
    });
    return tally.succeeded;
  },
});
