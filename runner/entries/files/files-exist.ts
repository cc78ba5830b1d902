import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { expanded, list, noEffect } from '../../kettle/settings.js';

export default defineEntry({
  ids: ['FILES_EXIST'],
  summary: 'Is true if all the listed files and folders exist.',
  settings: { files: list('fields/field', expanded('name')), unused: noEffect('filename') },
  async run({ settings, options }) {
    const found = await Promise.all(
      settings.files.map((name) => resolveFile(name, options).stat()),
    );
    return !found.includes(undefined);
  },
});
