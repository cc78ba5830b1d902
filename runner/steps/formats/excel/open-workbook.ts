import { buffer } from 'node:stream/consumers';
import { failed } from '../../../errors.js';
import type { FileRef } from '../../../files/file-ref.js';
import { zipMembers } from '../../../files/zip-entries.js';
import type { Doubt } from '../../files/doubts.js';
import { loadFile } from '../../files/file-sources.js';
import type { Workbook } from './workbook.js';
import { checkPartSize, XlsxPackage } from './xlsx-package.js';
import { readXlsx } from './xlsx-reader.js';

const COMPOUND_FILE = 'd0cf11e0';
const ZIP_ARCHIVE = '504b0304';

/** The file's content says what kind it is, whatever its name or the step's setting. */
export async function openWorkbook(file: FileRef, doubt: Doubt): Promise<Workbook> {
  const info = await file.stat();
  if (info?.kind !== 'file') throw failed('there is no such file');
  if (info.size === 0) throw failed('the file is empty, so it is not a workbook');
  const signature = (await buffer(await file.read({ start: 0, end: 4 }))).toString('hex');
  if (signature === ZIP_ARCHIVE) {
    const members = await zipMembers(file, info.size);
    const content = members.get('content.xml');
    if (!content) return readXlsx(await XlsxPackage.open(members), doubt);
    checkPartSize('content.xml', content);
  } else if (signature !== COMPOUND_FILE) {
    throw failed(
      'this is not an xls, xlsx or ods workbook; if it is CSV, HTML or XML under such a name, save it as a workbook or read it with another step',
    );
  }
  const { readWholeWorkbook } = await import('./whole-workbook.js');
  return readWholeWorkbook(await loadFile({ file, info }), doubt);
}
