import { writeWholeFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { expanded, flag } from '../../kettle/settings.js';
import { encode } from '../../values/charsets.js';

export default defineEntry({
  ids: ['WRITE_TO_FILE'],
  summary: 'Writes a text to a file, or adds it at the end.',
  departures: ['An empty text makes an empty file, where Kettle fails.'],
  writes: true,
  settings: {
    file: expanded('filename'),
    createFolder: flag('createParentFolder'),
    append: flag('appendFile'),
    content: expanded('content'),
    encoding: expanded('encoding'),
  },
  async run({ settings: { file, content, encoding, ...how }, options }) {
    await writeWholeFile(resolveFile(file, options), encode(content, encoding), how);
    return true;
  },
});
