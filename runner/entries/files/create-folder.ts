import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { expanded, flag } from '../../kettle/settings.js';

export default defineEntry({
  ids: ['CREATE_FOLDER'],
  summary: 'Makes a folder and those above it.',
  writes: true,
  settings: { folder: expanded('foldername'), mustBeNew: flag('fail_of_folder_exists') },
  async run({ settings, options, log }) {
    const folder = resolveFile(settings.folder, options);
    const existed = (await folder.stat()) !== undefined;
    if (!existed) await folder.makeFolder();
    if (existed && settings.mustBeNew) log.error(`${folder.path} exists already`);
    return !(existed && settings.mustBeNew);
  },
});
