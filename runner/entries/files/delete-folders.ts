import { failed } from '../../errors.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { lines, linesOf } from './selection.js';
import { successRule, Tally } from './tally.js';

export default defineEntry({
  ids: ['DELETE_FOLDERS'],
  summary: 'Deletes folders with all that they hold.',
  departures: [
    'The root of a file system or bucket, which an empty variable can lead to, is refused.',
  ],
  writes: true,
  settings: { lines: lines('name'), rule: successRule('limit_folders') },
  async run(entry) {
    const tally = new Tally(entry, entry.settings.rule);
    await tally.each(linesOf(entry, entry.settings.lines), async ([name]) => {
      const folder = resolveFile(name, entry.options);
      if (folder.parent().url === folder.url)
        throw failed(`${folder.path} is a root, and is not deleted`);
      if ((await folder.stat())?.kind === 'file') throw failed(`${folder.path} is not a folder`);
      await folder.delete({ recursive: true });
      tally.done++;
    });
    entry.result.counts.deleted = tally.done;
    return tally.succeeded;
  },
});
