import { failed, unsupported } from '../errors.js';
import type { RunOptions } from '../options.js';
import type { FileRef } from './file-ref.js';
import { matchLetterCase } from './letter-case.js';
import { LocalFile } from './local-file.js';
import { S3File } from './s3-file.js';

type PathOptions = Pick<RunOptions, 'pathMappings'>;

/** Two letters at least, so that a drive is none. The second form is `zip:file://…`. */
const SCHEME = /^([a-z][a-z\d+.-]+):(?=\/|[a-z]+:\/)/i;
const DRIVE = /^[a-z]:(?=\/|$)/i;

/**
 * The file that a name in a Kettle file stands for, once its variables are expanded: a path with
 * either kind of slash, or a `file:` or `s3:` URL. A relative path starts at the working directory.
 * As on Windows, letter case does not count in a local path that has a backslash or a drive.
 */
export function resolveFile(name: string, options: PathOptions): FileRef {
  const file = resolveAsSpelled(name, options);
  const isFromWindows = name.includes('\\') || DRIVE.test(plainPath(name));
  return isFromWindows && file.localPath ? new LocalFile(matchLetterCase(file.localPath)) : file;
}

/** Like `resolveFile`, but it never looks at the disk. */
export function resolveAsSpelled(name: string, options: PathOptions): FileRef {
  if (name === '') throw failed('the file name is empty');
  const plain = plainPath(name);
  const mapped = applyMappings(plain, options.pathMappings ?? {});
  const location = mapped ?? plain;
  const scheme = SCHEME.exec(location)?.[1].toLowerCase();
  if (scheme === undefined) {
    refuseWindowsRoot(location, mapped === undefined && name.startsWith('\\\\'));
    return new LocalFile(location);
  }
  if (['s3', 's3a', 's3n'].includes(scheme)) return S3File.parse(location);
  // The name itself is left out, since such URLs often hold a password.
  throw unsupported(`files at "${scheme}:" URLs are not supported; use a path, file: or s3:`);
}

export function isMapped(name: string, { pathMappings = {} }: PathOptions): boolean {
  return applyMappings(plainPath(name), pathMappings) !== undefined;
}

function plainPath(name: string): string {
  const slashed = name.replaceAll('\\', '/');
  return slashed
    .replace(/^file:(\/\/(localhost(?=\/))?)?/i, '')
    .replace(/^\/+(?=[a-z]:(\/|$))/i, '');
}

/** The longest prefix wins. Prefixes are whole parts of a path, in any letter case. */
function applyMappings(location: string, mappings: Record<string, string>): string | undefined {
  const single = (text: string) => text.replace(/(?<=[^:/]|^[a-z]:)\/{2,}/gi, '/');
  const wanted = single(location);
  const [match] = Object.entries(mappings)
    .map(([prefix, target]) => ({ prefix: single(plainPath(prefix)).replace(/\/$/, ''), target }))
    .filter(({ prefix }) => `${wanted}/`.toLowerCase().startsWith(`${prefix}/`.toLowerCase()))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  if (!match) return undefined;
  return `${plainPath(match.target).replace(/\/$/, '')}/${wanted.slice(match.prefix.length + 1)}`;
}

function refuseWindowsRoot(location: string, isShare: boolean): void {
  if (process.platform === 'win32') return;
  const root = isShare ? 'a Windows share' : DRIVE.test(location) && `the drive ${location[0]}:`;
  if (root) throw failed(`${location} is on ${root}; map its prefix to a folder or bucket`);
}
