import { spawn } from 'node:child_process';
import dns from 'node:dns/promises';
import { once } from 'node:events';
import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { FileInfo, FileRef } from '../../../files/file-ref.js';
import { copyFile, moveFile, readWholeFile, writeWholeFile } from '../../../files/operations.js';
import { resolveFile } from '../../../files/resolve.js';
import { decode } from '../../../values/charsets.js';
import { dateMask } from '../../compiled.js';
import type { ScriptHost } from '../../host.js';
import { guarded, text, type Helper, type Helpers } from './helper.js';

async function execProcess(command: string, signal?: AbortSignal): Promise<string> {
  const [program, ...args] = command.trim().split(/\s+/);
  const child = spawn(program, args, { signal, stdio: ['ignore', 'pipe', 'ignore'] });
  const [output] = await Promise.all([buffer(child.stdout), once(child, 'close')]);
  return decode(output).replace(/[\r\n]/g, '');
}

async function resolveIP(host: unknown, given: unknown): Promise<string> {
  try {
    const { address } = await dns.lookup(text(host), { family: 4 });
    const found = text(given) === 'IP' ? (await dns.lookupService(address, 0)).hostname : address;
    return found === text(host) ? '-' : found;
  } catch {
    return '-';
  }
}

async function touch(file: FileRef): Promise<void> {
  if (!(await file.stat())) await writeWholeFile(file, new Uint8Array());
  else if (file.localPath) await fs.promises.utimes(file.localPath, new Date(), new Date());
}

/** The helpers that reach files, programs or the network. All give promises. */
export function outsideHelpers(host: ScriptHost, signal?: AbortSignal): Helpers {
  const stoppable = Object.entries(plainHelpers(host, signal)).map(([name, helper]) => {
    const call: typeof helper = (...args) => {
      // A script that polls for a file would otherwise outlive its run, and keep the process alive.
      signal?.throwIfAborted();
      return helper(...args);
    };
    return [name, call] as const;
  });
  return Object.fromEntries(stoppable);
}

function plainHelpers(host: ScriptHost, signal?: AbortSignal): Helpers {
  const fileOf = (name: unknown) => resolveFile(text(name), host.options);

  /** As in Kettle, a missing file is no error. */
  const inspect =
    (
      read: (file: FileRef, info: FileInfo, ...rest: unknown[]) => unknown,
      ifMissing: unknown = null,
    ): Helper =>
    async (name, ...rest) => {
      const info = await fileOf(name).stat();
      return info ? read(fileOf(name), info, ...rest) : ifMissing;
    };
  const transfer = (carry: typeof copyFile) =>
    inspect(async (file, { kind }, target, overwrites) => {
      if (kind !== 'file' || (!overwrites && (await fileOf(target).stat()))) return;
      await carry(file, fileOf(target), { createFolder: true });
    });
  const isFile = inspect((_, { kind }) => kind === 'file', false);

  return {
    isFile,
    fileExists: isFile,
    isFolder: inspect((_, { kind }) => kind === 'folder', false),
    getFileSize: inspect((_, { kind, size }) => (kind === 'file' ? size : 0), 0),
    getShortFilename: inspect((file) => file.name),
    getFileExtension: inspect((file) => /.\.([^.]*)$/.exec(file.name)?.[1] ?? ''),
    getParentFoldername: inspect((file) => file.parent().path),
    getLastModifiedTime: inspect((_, { modified }, mask) =>
      dateMask(text(mask ?? 'yyyy-MM-dd')).format(modified),
    ),
    deleteFile: inspect((file, { kind }) => (kind === 'file' ? file.delete() : undefined)),
    copyFile: transfer(copyFile),
    moveFile: transfer(moveFile),
    createFolder: (name) => fileOf(name).makeFolder(),
    touch: (name) => touch(fileOf(name)),
    appendToFile: (name, content) =>
      writeWholeFile(fileOf(name), Buffer.from(text(content), 'latin1'), { append: true }),
    loadFileContent: guarded(1, async (name, charset) =>
      decode(await readWholeFile(fileOf(name)), charset ? text(charset) : undefined),
    ),
    execProcess: (command) => execProcess(text(command), signal),
    resolveIP,
  };
}
