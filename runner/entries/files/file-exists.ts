import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { expanded } from '../../kettle/settings.js';

export default defineEntry({
  ids: ['FILE_EXISTS'],
  summary: 'Is true if a file or folder exists.',
  settings: { file: expanded('filename') },
  run: async ({ settings, options }) =>
    (await resolveFile(settings.file, options).stat()) !== undefined,
});
