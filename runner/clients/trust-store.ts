import { X509Certificate } from 'node:crypto';
import { failed } from '../errors.js';
import type { FileRef } from '../files/file-ref.js';
import { readWholeFile } from '../files/operations.js';

const JKS_MAGIC = 'feedfeed';
const PRIVATE_KEY_ENTRY = 1;
const TIME_BYTES = 8;

/** The certificates of a Java key store (JKS) or a PEM file, as PEM. They need no password. */
export async function readTrustStore(file: FileRef): Promise<string[]> {
  const bytes = await readWholeFile(file);
  if (bytes.includes('-----BEGIN CERTIFICATE-----')) return [bytes.toString('latin1')];
  if (bytes.toString('hex', 0, 4) !== JKS_MAGIC) {
    throw failed(
      `the trust store ${file.path} is neither JKS nor PEM; export it with keytool -list -rfc`,
    );
  }
  try {
    return [...certificatesOfJks(bytes)].map((der) => new X509Certificate(der).toString());
  } catch {
    throw failed(`the trust store ${file.path} is damaged`);
  }
}

function* certificatesOfJks(bytes: Buffer): Generator<Buffer> {
  let offset = JKS_MAGIC.length / 2;
  const take = (size: number) => bytes.subarray(offset, (offset += size));
  const integer = () => take(4).readUInt32BE();
  const skipText = () => take(take(2).readUInt16BE());
  const namesTypes = integer() === 2;
  for (let entries = integer(); entries > 0; entries--) {
    const hasKey = integer() === PRIVATE_KEY_ENTRY;
    skipText();
    take(TIME_BYTES);
    if (hasKey) take(integer());
    for (let chain = hasKey ? integer() : 1; chain > 0; chain--) {
      if (namesTypes) skipText();
      yield take(integer());
    }
  }
}
