import { copyFile, moveFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { choice, expanded, flag, noEffect } from '../../kettle/settings.js';
import { currentTime } from '../../options.js';
import {
  compileMask,
  dropResultFiles,
  requireExisting,
  requireFolder,
  resultFiles,
} from './selection.js';
import { fileStamp, stamped } from './stamp.js';
import { successRule, Tally } from './tally.js';

export default defineEntry({
  ids: ['COPY_MOVE_RESULT_FILENAMES'],
  summary: 'Copies, moves or deletes the files in the result.',
  writes: true,
  settings: {
    action: choice('action', ['copy', 'move', 'delete'], 'copy'),
    usesMasks: flag('specify_wildcard'),
    include: expanded('wildcard'),
    exclude: expanded('wildcardexclude'),
    folder: expanded('destination_folder'),
    createsFolder: flag('CreateDestinationFolder'),
    overwrites: flag('OverwriteFile'),
    dropsSource: flag('RemovedSourceFilename'),
    addsTarget: flag('AddDestinationFilename'),
    stamp: fileStamp,
    stampsStem: flag('AddDateBeforeExtension'),
    rule: successRule('nr_errors_less_than'),
    unused: noEffect('foldername'),
  },
  async run(entry) {
    const { settings, options } = entry;
    const folder = settings.action === 'delete' ? undefined : resolveFile(settings.folder, options);
    if (folder) await requireFolder(folder, settings.createsFolder);
    const matches = settings.usesMasks
      ? compileMask(settings.include, settings.exclude)
      : () => true;
    const tally = new Tally(entry, settings.rule);
    await tally.each(resultFiles(entry), async (file) => {
      await requireExisting(file);
      if (!matches(file.name)) return;
      const target = folder?.child(
        stamped(file.name, settings.stamp, currentTime(options), settings.stampsStem),
      );
      if (target && !settings.overwrites && (await target.stat())) return;
      if (target) await (settings.action === 'copy' ? copyFile : moveFile)(file, target);
      else await file.delete();
      if (!target || settings.dropsSource) dropResultFiles(entry, [file]);
      if (target && settings.addsTarget) entry.addResultFile(target.url);
      tally.done++;
    });
    entry.result.counts.written = tally.done;
    return tally.succeeded;
  },
});
