import { failed } from '../../errors.js';
import { isLocked } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { flag } from '../../kettle/settings.js';
import { filesAt, lines, linesOf } from './selection.js';

export default defineEntry({
  ids: ['CHECK_FILES_LOCKED'],
  summary: 'Is true if none of the files is locked, which it tells by renaming each to itself.',
  limits: ['As with Kettle, a file that is merely open is not locked on Linux or macOS, or in S3.'],
  settings: { lines: lines('name', 'filemask'), deep: flag('include_subfolders') },
  async run(entry) {
    for (const [name, mask] of linesOf(entry, entry.settings.lines)) {
      const found = await filesAt(resolveFile(name, entry.options), mask, entry.settings.deep);
      for (const { file } of found) {
        if (await isLocked(file)) throw failed(`${file.path} is locked`);
      }
    }
    return true;
  },
});
