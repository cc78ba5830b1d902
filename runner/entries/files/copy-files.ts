import { copyFile } from '../../files/operations.js';
import { defineEntry } from '../../job/declaration.js';
import { flag } from '../../kettle/settings.js';
import { Tally, TRY_ALL } from './tally.js';
import { deleteEmptied, eachTransfer, TRANSFER_SETTINGS } from './transfer.js';

export default defineEntry({
  ids: ['COPY_FILES'],
  summary: 'Copies files and folders. A file that exists is left alone unless it may be replaced.',
  writes: true,
  settings: {
    ...TRANSFER_SETTINGS,
    overwrites: flag('overwrite_files'),
    removesSource: flag('remove_source_files'),
  },
  async run(entry) {
    const { overwrites, removesSource, addsToResult } = entry.settings;
    const tally = new Tally(entry, TRY_ALL);
    await eachTransfer(entry, tally, async ({ items, folder }) => {
      await tally.each(items, async ({ kind, file, relativePath }) => {
        const target = folder.child(relativePath);
        if (kind === 'folder') return target.makeFolder();
        if (target.url === file.url || (!overwrites && (await target.stat()))) return;
        await copyFile(file, target, { createFolder: true });
        if (removesSource) await file.delete();
        if (addsToResult) entry.addResultFile(target.url);
      });
      if (removesSource) await deleteEmptied(items);
    });
    return tally.succeeded;
  },
});
