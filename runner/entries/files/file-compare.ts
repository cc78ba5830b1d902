import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { expanded, flag } from '../../kettle/settings.js';
import { haveSameContent } from './same-content.js';

export default defineEntry({
  ids: ['FILE_COMPARE'],
  summary: 'Is true if two files hold the same bytes.',
  settings: {
    first: expanded('filename1'),
    second: expanded('filename2'),
    addsToResult: flag('add_filename_result'),
  },
  async run(entry) {
    const { first, second, addsToResult } = entry.settings;
    const files = [first, second].map((name) => resolveFile(name, entry.options));
    const isSame = await haveSameContent(files);
    if (addsToResult) for (const { url } of files) entry.addResultFile(url);
    return isSame;
  },
});
