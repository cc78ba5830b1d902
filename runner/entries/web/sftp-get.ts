import { posix } from 'node:path';
import { remoteFolder, SFTP_LIMITS, sftpServer, withSftp } from '../../clients/sftp.js';
import { failed } from '../../errors.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { rowsAsText } from '../../job/result-rows.js';
import { expanded, flag } from '../../kettle/settings.js';
import { compileMask, requireFolder } from '../files/selection.js';

export default defineEntry({
  ids: ['SFTP'],
  summary:
    "Fetches the files of a server's folder that match a wildcard, or that the result rows name.",
  limits: SFTP_LIMITS,
  departures: ['A transfer that fails leaves the local file as it was.'],
  settings: {
    server: sftpServer,
    folder: remoteFolder,
    target: expanded('targetdirectory'),
    createsTarget: flag('createtargetfolder'),
    mask: expanded('wildcard'),
    namesFromRows: flag('copyprevious'),
    removes: flag('remove'),
    addsToResult: flag('isaddresult', true),
  },
  writes: true,
  async run(entry) {
    const { settings, result } = entry;
    const { folder, namesFromRows } = settings;
    const named = new Set(namesFromRows ? rowsAsText(result.rows).map(([name]) => name) : []);
    if (namesFromRows && named.size === 0) return true;
    const isWanted = namesFromRows ? (name: string) => named.has(name) : compileMask(settings.mask);
    if (settings.target === '') throw failed('no target folder is set');
    const target = resolveFile(settings.target, entry.options);
    await requireFolder(target, settings.createsTarget);
    await withSftp(settings.server, entry, async (session) => {
      const names = (await session.fileNames(folder)).filter((name) => isWanted(name));
      for (const name of names) {
        const file = target.child(name);
        await session.download(posix.join(folder, name), file);
        if (settings.addsToResult) entry.addResultFile(file.url);
        if (settings.removes) await session.delete(posix.join(folder, name));
      }
      result.counts.filesRetrieved = names.length;
      entry.log.basic(`Files fetched: ${names.length}`);
    });
    return true;
  },
});
