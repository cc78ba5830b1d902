import { defineEntry } from '../../job/declaration.js';
import { expanded, flag, noEffect } from '../../kettle/settings.js';
import { compileMask, dropResultFiles, resultFiles } from './selection.js';

export default defineEntry({
  ids: ['DELETE_RESULT_FILENAMES'],
  summary: 'Takes all files out of the result, or those that exist and match. It deletes none.',
  settings: {
    usesMasks: flag('specify_wildcard'),
    include: expanded('wildcard'),
    exclude: expanded('wildcardexclude'),
    unused: noEffect('foldername'),
  },
  async run(entry) {
    const { usesMasks, include, exclude } = entry.settings;
    const matches = usesMasks && compileMask(include, exclude);
    const dropped = [];
    for (const file of resultFiles(entry)) {
      if (!matches || (matches(file.name) && (await file.stat()))) dropped.push(file);
    }
    dropResultFiles(entry, dropped);
    return true;
  },
});
