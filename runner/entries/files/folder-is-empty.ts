import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { expanded, flag } from '../../kettle/settings.js';
import { compileMask, contentsOf, requireFolder } from './selection.js';

export default defineEntry({
  ids: ['FOLDER_IS_EMPTY'],
  summary: 'Is true if a folder holds no file, or none whose name matches.',
  settings: {
    folder: expanded('foldername'),
    deep: flag('include_subfolders'),
    usesMask: flag('specify_wildcard'),
    mask: expanded('wildcard'),
  },
  async run({ settings, options }) {
    const folder = resolveFile(settings.folder, options);
    await requireFolder(folder, false);
    const matches = compileMask(settings.usesMask ? settings.mask : '');
    const contents = await contentsOf(folder, settings.deep);
    return !contents.some(({ kind, file }) => kind === 'file' && matches(file.name));
  },
});
