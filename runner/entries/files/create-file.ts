import { writeWholeFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { expanded, flag } from '../../kettle/settings.js';

export default defineEntry({
  ids: ['CREATE_FILE'],
  summary: 'Makes an empty file and its folders, and leaves a file that exists as it is.',
  writes: true,
  settings: {
    file: expanded('filename'),
    mustBeNew: flag('fail_if_file_exists'),
    addsToResult: flag('add_filename_result'),
  },
  async run(entry) {
    const { mustBeNew, addsToResult } = entry.settings;
    const file = resolveFile(entry.settings.file, entry.options);
    const existed = (await file.stat()) !== undefined;
    if (!existed) await writeWholeFile(file, new Uint8Array(), { createFolder: true });
    if (addsToResult) entry.addResultFile(file.url);
    if (existed && mustBeNew) entry.log.error(`${file.path} exists already`);
    return !(existed && mustBeNew);
  },
});
