import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import * as tar from 'tar';
import { cannotLoad } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { BadObject, OBJECT_NAMES, type RunObjects } from '../../transport/control/run-objects.js';
import { digestOf } from '../carry/carrier.js';
import { scan } from '../carry/scan.js';

export function checkSourceSize(bytes: number): void {
  if (bytes > LIMITS.sourceBytes) {
    throw cannotLoad(`the source is over the limit of ${LIMITS.sourceBytes} bytes`);
  }
}

/** A source tree as one local file. */
export interface Bundle {
  archive: string;
  digest: string;
  commit?: string;
}

/** Gives the archive's digest, which is the same for the same tree. */
export async function packBundle(folder: string, archive: string): Promise<string> {
  const tree = await scan(folder);
  if (tree.size === 0) throw cannotLoad('the source has no files');
  checkSourceSize([...tree.values()].reduce((sum, stats) => sum + stats.size, 0));
  const options = { cwd: folder, portable: true, noMtime: true, noDirRecurse: true };
  // Without the dot, a name that starts with @ would be taken for an archive to include.
  const names = [...tree.keys()].map((relative) => `./${relative}`);
  await tar.create({ ...options, file: archive, gzip: { level: 1 } }, names);
  return `sha256:${await digestOf(archive)}`;
}

export function storeBundle(objects: RunObjects, name: string, { archive }: Bundle): Promise<void> {
  return objects.put(name, createReadStream(archive));
}

/** Copies one of an EtlRepository's bundles to a file. */
export async function downloadBundle(objects: RunObjects, digest: string, archive: string) {
  await pipeline(objects.stream(OBJECT_NAMES.bundle(digest)), createWriteStream(archive));
  if (`sha256:${await digestOf(archive)}` !== digest) {
    throw new BadObject(`the bundle in NATS does not have the digest ${digest}`);
  }
}

/** An entry that would land outside the folder fails it. */
export async function unpackBundle(objects: RunObjects, name: string, folder: string) {
  await pipeline(objects.stream(name), tar.extract({ cwd: folder, strict: true, noMtime: true }));
}
