import { posix } from 'node:path';
import { remoteFolder, SFTP_LIMITS, sftpServer, withSftp } from '../../clients/sftp.js';
import { failed } from '../../errors.js';
import type { FileRef } from '../../files/file-ref.js';
import { moveFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { rowsAsText } from '../../job/result-rows.js';
import { choice, expanded, flag, type Settings } from '../../kettle/settings.js';
import type { Disposal } from '../files/afterwards.js';
import { compileMask, filesAt, requireFolder, resultFiles } from '../files/selection.js';

const settings = {
  server: sftpServer,
  folder: remoteFolder,
  createsFolder: flag('createRemoteFolder'),
  source: expanded('localdirectory'),
  mask: expanded('wildcard'),
  fromRows: flag('copyprevious'),
  fromResultFiles: flag('copypreviousfiles'),
  allowsNoFiles: flag('successWhenNoFile'),
  afterwards: choice('aftersftpput', ['nothing', 'delete', 'move'], 'nothing'),
  /** The older form of `delete`. */
  removes: flag('remove'),
  destination: expanded('destinationfolder'),
  createsDestination: flag('createdestinationfolder'),
  addsToResult: flag('addFilenameResut'),
};

type PutEntry = Entry<Settings<typeof settings>>;

export default defineEntry({
  ids: ['SFTPPUT'],
  summary:
    "Sends a folder's files, the result files, or those that the result rows name, to a server.",
  limits: SFTP_LIMITS,
  settings,
  writes: true,
  async run(entry) {
    const { server, folder, fromRows, fromResultFiles, ...own } = entry.settings;
    const { rows, files: results } = entry.result;
    if ((fromRows && rows.length === 0) || (fromResultFiles && results.length === 0)) return true;
    const isNamed = fromRows || fromResultFiles;
    const dispose = await prepareDisposal(entry);
    const found = await (isNamed ? namedFiles(entry) : filesOfFolder(entry));
    // As in Kettle, files that the wildcard leaves out count here.
    if (found.length === 0 && !own.allowsNoFiles) throw failed('there is no file to send');
    const matches = compileMask(isNamed ? '' : own.mask);
    const files = found.filter(({ name }) => matches(name));
    await withSftp(server, entry, async (session) => {
      if (own.createsFolder) await session.makeFolder(folder);
      else if (!(await session.isFolder(folder))) throw failed(`there is no folder ${folder}`);
      for (const file of files) {
        await session.upload(file, posix.join(folder, file.name));
        await dispose(file);
      }
    });
    entry.log.basic(`Files sent: ${files.length}`);
    return true;
  },
});

async function filesOfFolder({ settings, options }: PutEntry): Promise<FileRef[]> {
  if (settings.source === '') throw failed('no local folder is set');
  const source = resolveFile(settings.source, options);
  await requireFolder(source, false);
  return (await filesAt(source, '', false)).map(({ file }) => file);
}

async function namedFiles(entry: PutEntry): Promise<FileRef[]> {
  const { settings, result, options, log } = entry;
  const names = settings.fromRows ? rowsAsText(result.rows).flatMap(([name]) => name || []) : [];
  const named = [
    ...names.map((name) => resolveFile(name, options)),
    ...(settings.fromResultFiles ? resultFiles(entry) : []),
  ];
  const found = new Map<string, FileRef>();
  for (const file of named) {
    if (await file.stat()) found.set(file.url, file);
    else log.error(`there is no file ${file.path} to send`);
  }
  return [...found.values()];
}

async function prepareDisposal(entry: PutEntry): Promise<Disposal> {
  const { afterwards, removes, destination, createsDestination, addsToResult } = entry.settings;
  if (afterwards === 'move') {
    if (destination === '') throw failed('no folder is set to move the files to');
    const folder = resolveFile(destination, entry.options);
    await requireFolder(folder, createsDestination);
    return (file) => moveFile(file, folder.child(file.name));
  }
  if (afterwards === 'delete' || removes) return (file) => file.delete();
  return (file) => {
    if (addsToResult) entry.addResultFile(file.url);
    return Promise.resolve();
  };
}
