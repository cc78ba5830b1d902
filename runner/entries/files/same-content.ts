import { createHash } from 'node:crypto';
import { readChunks } from '../../files/compression.js';
import type { FileRef } from '../../files/file-ref.js';

async function digestOf(file: FileRef): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of readChunks(file)) hash.update(chunk);
  return hash.digest('hex');
}

export async function haveSameContent(files: readonly FileRef[]): Promise<boolean> {
  return new Set(await Promise.all(files.map(digestOf))).size === 1;
}
