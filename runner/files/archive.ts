import type { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { failed } from '../errors.js';
import { attempt } from './file-errors.js';
import type { FileInfo, FileRef } from './file-ref.js';
import { writeWholeFile } from './operations.js';
import { openZip } from './zip-entries.js';
import { LIMITS } from '../limits.js';

export interface Member extends FileInfo {
  /** Relative, with `/` between parts. */
  name: string;
  open: () => Promise<Readable>;
}

/** All that an archive holds. One that would leave its folder, or expand too far, is refused whole. */
export function readArchive(file: FileRef): Promise<Member[]> {
  return attempt('unzip', file.path, async () => {
    const archive = await openZip(file, { decodeStrings: false, autoClose: false });
    if (archive.entryCount > LIMITS.zipEntries) {
      throw failed(`${file.path} has more entries than the limit of ${LIMITS.zipEntries}`);
    }
    const members: Member[] = [];
    for await (const entry of archive.eachEntry()) {
      // Java reads every name as UTF-8, whatever the archive says.
      const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
      const parts = name.split('/').filter((part) => part !== '' && part !== '.');
      if (parts.includes('..'))
        throw failed(`${file.path} holds ${name}, which lies outside its folder`);
      members.push({
        name: parts.join('/'),
        kind: name.endsWith('/') ? 'folder' : 'file',
        size: entry.uncompressedSize,
        modified: entry.getLastModDate().getTime(),
        open: () => archive.openReadStreamPromise(entry),
      });
    }
    const total = members.reduce((sum, member) => sum + member.size, 0);
    const limit = Math.max(LIMITS.unzippedBytes, archive.fileSize * LIMITS.unzipRatio);
    if (total > limit)
      throw failed(`${file.path} expands to ${total} bytes, and its limit is ${limit}`);
    return members.filter(({ name }) => name !== '');
  });
}

/** Makes its folder too. The archive gets its name only when it is complete. */
export function writeArchive(file: FileRef, members: Member[], level: number): Promise<void> {
  const archive = new ZipFile();
  const output = archive.outputStream as Readable;
  const fail = (error: Error) => output.destroy(error);
  archive.on('error', fail);
  for (const { name, kind, modified, open } of members) {
    const mtime = new Date(modified);
    if (kind === 'folder') archive.addEmptyDirectory(name, { mtime });
    else {
      archive.addReadStreamLazy(name, { mtime, compressionLevel: level }, (give) => {
        open().then((content) => give(null, content.on('error', fail)), fail);
      });
    }
  }
  archive.end();
  return attempt('write', file.path, () => writeWholeFile(file, output, { createFolder: true }));
}
