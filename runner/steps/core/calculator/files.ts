import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { failed } from '../../../errors.js';
import type { FileRef } from '../../../files/file-ref.js';
import { readWholeFile } from '../../../files/operations.js';
import { resolveFile } from '../../../files/resolve.js';
import { CHECKSUMS } from '../../../values/checksums.js';
import { valueDefaults } from '../../../values/defaults.js';
import type { Value, ValueType } from '../../../values/types.js';
import type { CalculatorFunction, FunctionTable } from './function.js';
import { ofText } from './texts.js';
import { isWellFormed } from './well-formed.js';

const BYTE_ORDER_MARKS: Partial<Record<string, string>> = {
  efbb: 'UTF-8',
  fffe: 'UTF-16LE',
  feff: 'UTF-16BE',
};

/** Field A names a file. */
function ofFile(type: ValueType, read: (file: FileRef) => Promise<Value>, ofNoFile: Value = null) {
  return ofText(
    async (name, { step }) => {
      const file = name === '' ? undefined : resolveFile(name, step.run.options);
      if (file && (await file.stat())?.kind === 'file') return read(file);
      if (step.settings.failIfNoFile) throw failed(`there is no file "${name}"`);
      return ofNoFile;
    },
    type,
    ofNoFile,
  );
}

function checksum(kind: keyof typeof CHECKSUMS): CalculatorFunction {
  const update = CHECKSUMS[kind];
  async function read(file: FileRef) {
    let sum = update(Buffer.of());
    for await (const chunk of await file.read()) sum = update(chunk as Buffer, sum);
    return sum;
  }
  return ofFile('Integer', read, 0);
}

function digest(algorithm: string): CalculatorFunction {
  return ofFile('String', async (file) => {
    const hash = createHash(algorithm);
    for await (const chunk of await file.read()) hash.update(chunk as Buffer);
    return hash.digest('hex');
  });
}

async function readEncoding(file: FileRef): Promise<string> {
  const start = await buffer(await file.read({ end: 2 }));
  return BYTE_ORDER_MARKS[start.toString('hex')] ?? valueDefaults().encoding;
}

export const FILES: FunctionTable = {
  CRC32: checksum('CRC32'),
  ADLER32: checksum('ADLER32'),
  MD5: digest('md5'),
  SHA1: digest('sha1'),
  LOAD_FILE_CONTENT_BINARY: ofFile('Binary', readWholeFile),
  GET_FILE_ENCODING: ofFile('String', readEncoding),
  CHECK_XML_FILE_WELL_FORMED: ofFile(
    'Boolean',
    async (file) => isWellFormed(await readWholeFile(file)),
    false,
  ),
};
