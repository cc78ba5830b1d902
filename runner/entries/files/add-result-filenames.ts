import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { flag } from '../../kettle/settings.js';
import { filesAt, lines, linesOf } from './selection.js';

export default defineEntry({
  ids: ['ADD_RESULT_FILENAMES'],
  summary: 'Adds files, and the files in folders whose names match, to the result.',
  settings: {
    lines: lines('name', 'filemask'),
    deep: flag('include_subfolders'),
    clearsFirst: flag('delete_all_before'),
  },
  async run(entry) {
    const { lines, deep, clearsFirst } = entry.settings;
    if (clearsFirst) entry.result.files = [];
    for (const [name, mask] of linesOf(entry, lines)) {
      const found = await filesAt(resolveFile(name, entry.options), mask, deep);
      for (const { file } of found) entry.addResultFile(file.url);
    }
    return true;
  },
});
