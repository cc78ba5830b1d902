import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as tar from 'tar';
import { cannotLoad, failed, messageOf } from '../../errors.js';
import { checkSourceSize } from './bundle.js';
import { folderIn } from './git.js';

const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;

/** What a Flux GitRepository's status says of its artifact, and the folder to take from it. */
export interface FluxArtifact {
  url: string;
  /** Such as `sha256:…`. */
  digest: string;
  commit: string;
  path: string;
}

/** Unpacks the artifact under `scratch` once its digest is verified, and gives the folder. */
export async function fetchFluxArtifact(
  artifact: FluxArtifact,
  scratch: string,
  signal: AbortSignal,
): Promise<string> {
  const file = path.join(scratch, 'artifact.tgz');
  const tree = path.join(scratch, 'tree');
  const [algorithm] = artifact.digest.split(':');
  if (!['sha256', 'sha384', 'sha512'].includes(algorithm)) {
    throw cannotLoad(`the digest ${artifact.digest} is not SHA-256, SHA-384 or SHA-512`);
  }
  try {
    await download(artifact.url, file, signal);
    const hash = createHash(algorithm);
    await pipeline(createReadStream(file), hash);
    const found = `${algorithm}:${hash.digest('hex')}`;
    if (found !== artifact.digest) throw failed(`its digest is ${found}, not ${artifact.digest}`);
    await unpack(file, tree);
  } catch (error) {
    // `fetch` keeps the telling part in the cause.
    const cause = error instanceof TypeError ? (error.cause ?? error) : error;
    throw failed(`cannot fetch ${artifact.url}: ${messageOf(cause)}`);
  }
  return folderIn(tree, artifact.path, artifact.commit);
}

async function download(url: string, file: string, stop: AbortSignal): Promise<void> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS)]);
  const { ok, status, body } = await fetch(url, { signal });
  if (!ok || !body) throw failed(`the server answered ${status}`);
  await pipeline(body, limited, createWriteStream(file));
}

async function* limited(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    checkSourceSize((bytes += chunk.length));
    yield chunk;
  }
}

async function unpack(file: string, tree: string): Promise<void> {
  let bytes = 0;
  await tar.list({ file, strict: true, onReadEntry: ({ size }) => (bytes += size) });
  checkSourceSize(bytes);
  await fs.mkdir(tree);
  await tar.extract({ file, cwd: tree, strict: true, noMtime: true });
}
