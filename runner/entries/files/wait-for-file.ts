import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { expanded, expandedInteger, flag } from '../../kettle/settings.js';
import { SECOND } from '../../values/calendar.js';
import { pause } from '../pause.js';

const USUAL_INTERVAL_SECONDS = 60;

export default defineEntry({
  ids: ['WAIT_FOR_FILE'],
  summary: 'Waits until a file exists and, if asked, until its size no longer changes.',
  settings: {
    file: expanded('filename'),
    patience: expandedInteger('maximum_timeout', 0),
    interval: expandedInteger('check_cycle_time', USUAL_INTERVAL_SECONDS),
    trueOnTimeout: flag('success_on_timeout'),
    waitsForSize: flag('file_size_check'),
    addsToResult: flag('add_filename_result'),
  },
  async run(entry) {
    const { settings, signal } = entry;
    const file = resolveFile(settings.file, entry.options);
    const interval = (settings.interval < 1 ? USUAL_INTERVAL_SECONDS : settings.interval) * SECOND;
    const deadline = settings.patience > 0 ? Date.now() + settings.patience * SECOND : Infinity;
    let info = await file.stat();
    for (; !info; info = await file.stat()) {
      if (Date.now() >= deadline) return settings.trueOnTimeout;
      await pause(Math.min(interval, deadline - Date.now()), signal);
    }
    if (settings.addsToResult && info.kind === 'file') entry.addResultFile(file.url);
    for (
      let before: number | undefined = -1;
      settings.waitsForSize && before !== info?.size;
      info = await file.stat()
    ) {
      before = info?.size;
      await pause(interval, signal);
    }
    return true;
  },
});
