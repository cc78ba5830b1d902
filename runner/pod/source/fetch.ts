import fs from 'node:fs/promises';
import path from 'node:path';
import type { Preparation } from '../../../proto/generated/samovar/v1/control_pb.js';
import { cannotLoad } from '../../errors.js';
import { copyFile, walk } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { RunStore } from '../../transport/control/run-store.js';
import { persistently, type Session } from '../session.js';
import { checkSourceSize, downloadBundle, packBundle, type Bundle } from './bundle.js';
import { fetchGit } from './git.js';

interface FetchedSource {
  folder: string;
  commit?: string;
}

/** Brings a source into an empty scratch folder, as one file. */
export async function fetchBundle(
  source: Preparation['source'],
  scratch: string,
  session: Session,
): Promise<Bundle> {
  const archive = path.join(scratch, 'source.tgz');
  if (source.case === 'bundle') {
    const { store, digest, commit } = source.value;
    const { objects } = new RunStore(session.store.connection, store);
    await persistently(() => downloadBundle(objects, digest, archive));
    return { archive, digest, commit };
  }
  const { folder, commit } = await fetchTree(source, scratch, session.signal);
  return { archive, commit, digest: await packBundle(folder, archive) };
}

async function fetchTree(
  source: Preparation['source'],
  scratch: string,
  signal: AbortSignal,
): Promise<FetchedSource> {
  const folder = path.join(scratch, 'tree');
  switch (source.case) {
    case 'git':
      return fetchGit(source.value, scratch, signal);
    case 'folder':
      // The kubelet's link to the present version of the files.
      return { folder: await fs.realpath(path.join(source.value, '..data')) };
    case 'inline':
      await writeInline(source.value.files, folder);
      return { folder };
    case 's3Url':
      await download(source.value, folder, signal);
      return { folder };
    default:
      throw cannotLoad("this image is older than the operator, and does not know the job's source");
  }
}

async function writeInline(files: Record<string, string>, folder: string): Promise<void> {
  await fs.mkdir(folder);
  for (const [name, content] of Object.entries(files)) {
    const file = placeIn(folder, name);
    await fs.mkdir(path.dirname(file), { recursive: true });
    await fs.writeFile(file, content);
  }
}

async function download(url: string, folder: string, signal: AbortSignal): Promise<void> {
  await fs.mkdir(folder);
  let bytes = 0;
  for await (const { kind, size, file, relativePath } of walk(resolveFile(url, {}))) {
    signal.throwIfAborted();
    if (kind !== 'file') continue;
    checkSourceSize((bytes += size));
    const target = resolveFile(placeIn(folder, relativePath), {});
    await copyFile(file, target, { createFolder: true });
  }
}

export function placeIn(folder: string, name: string): string {
  const file = path.resolve(folder, name.replaceAll('\\', '/'));
  if (file.startsWith(`${folder}/`)) return file;
  throw cannotLoad(`the source has a file outside its own tree: ${name}`);
}
