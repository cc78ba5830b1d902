import fs from 'node:fs';
import { cannotLoad, messageOf } from '../../runner/errors.js';

export function readInput(file: string, mostBytes: number): Buffer {
  let size: number;
  try {
    ({ size } = fs.statSync(file));
    if (size <= mostBytes) return fs.readFileSync(file);
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw cannotLoad(isMissing ? 'no such file' : messageOf(error), { file });
  }
  throw cannotLoad(`the file has ${size} bytes, and the limit is ${mostBytes}`, { file });
}

/** Windows editors save "Unicode" as UTF-16, with a mark. */
export function markedEncoding(bytes: Buffer): string | undefined {
  return { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
}
