import fs from 'node:fs/promises';
import path from 'node:path';
import { cannotLoad, unsupported } from '../errors.js';
import { matchLetterCase } from '../files/letter-case.js';
import { resolveAsSpelled } from '../files/resolve.js';
import type { FileKind, Reference } from '../kettle/reference.js';
import { sameName } from '../kettle/transformation.js';
import type { RunOptions } from '../options.js';
import type { Logger } from '../telemetry/log.js';

export const EXTENSIONS: Record<FileKind, string> = { job: '.kjb', transformation: '.ktr' };

/** A URL, or a Windows drive. */
const OUTSIDE_REPOSITORY = /^[a-z][a-z\d]*:/i;

/** The file that holds a reference. */
export interface Caller {
  file: string;
  /** Its folder in a Kettle repository. */
  directory: string;
}

/** The absolute path of a called file, which exists. */
export async function resolveReference(
  reference: Reference,
  caller: Caller,
  options: RunOptions,
  log?: Pick<Logger, 'warn'>,
): Promise<string> {
  const places = candidates(reference, caller, options);
  const extension = EXTENSIONS[reference.kind];
  const files = places.flatMap((place) => [place + extension, place]);
  for (const file of files) {
    if (await isFile(file)) return file;
  }
  for (const file of files) {
    const found = matchLetterCase(file);
    if (!(await isFile(found))) continue;
    log?.warn(`there is no ${file}; using ${found}, which differs only in letter case`);
    return found;
  }
  const expected = places[0].toLowerCase().endsWith(extension) ? places[0] : files[0];
  throw cannotLoad(`the ${reference.kind} ${expected} does not exist`);
}

/** Most likely first. Since Kettle 7 a path may be a repository path too, with no extension. */
function candidates(reference: Reference, caller: Caller, options: RunOptions): string[] {
  const name = 'path' in reference ? reference.path : `${reference.directory}/${reference.name}`;
  if (name === '') throw cannotLoad(`no ${reference.kind} is named`);
  const { localPath } = resolveAsSpelled(name, options);
  if (localPath === undefined) {
    throw unsupported(`a ${reference.kind} can be called only from a folder, and not from S3`);
  }
  if (OUTSIDE_REPOSITORY.test(name)) return [localPath];
  const inside = path.posix.normalize(`/${name.replaceAll('\\', '/')}`);
  const under = (roots: string[]) => roots.map((root) => path.join(root, inside));
  const roots = repositoryRoots(caller, options);
  if (!('path' in reference)) return [...under(roots), localPath];
  // A missing file at a real path must not be taken for one of the same name elsewhere.
  const isRealPath = !options.repositoryRoot && /\.k(tr|jb)$/i.test(name);
  return isRealPath ? [localPath] : [localPath, ...under(roots)];
}

/** With no root given: where the caller's own repository folder puts it, then each folder above. */
function repositoryRoots({ file, directory }: Caller, { repositoryRoot }: RunOptions): string[] {
  if (repositoryRoot) return [path.resolve(repositoryRoot)];
  const above: string[] = [];
  for (let folder = path.dirname(file); above.at(-1) !== folder; folder = path.dirname(folder)) {
    above.push(folder);
  }
  const implied = above.find((root) => sameName(path.join(root, directory, '.'), above[0]));
  return implied === undefined ? above : [implied, ...above];
}

async function isFile(file: string): Promise<boolean> {
  return (await fs.stat(file).catch(() => undefined))?.isFile() ?? false;
}
