import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { expanded, flag } from '../../kettle/settings.js';

export default defineEntry({
  ids: ['DELETE_FILE'],
  summary: 'Deletes a file or an empty folder.',
  writes: true,
  settings: { file: expanded('filename'), mustExist: flag('fail_if_file_not_exists') },
  async run({ settings, options, log }) {
    const file = resolveFile(settings.file, options);
    if (settings.mustExist && !(await file.stat())) {
      log.error(`${file.path} does not exist`);
      return false;
    }
    await file.delete();
    return true;
  },
});
