import { failed, locate } from '../../../errors.js';
import { NULL_START } from '../../../rows/column.js';
import type { Doubt } from '../../files/doubts.js';
import type { CsvSettings, TextSource } from './csv-rows.js';
import { RecordReader } from './record-reader.js';
import type { Records } from './records.js';
import { Scanner, type Dialect } from './scanner.js';
import { decodeText, FAULTS } from './text-file.js';

type FormatSetting = 'separator' | 'enclosure' | 'hasHeader' | 'encoding' | 'fields';

export interface CsvFormat extends Pick<CsvSettings, FormatSetting> {
  allowsBareBreaks?: boolean;
}

/** The records of one file, or of a copy's share of it, without the header. */
export async function* csvRecords(
  format: CsvFormat,
  source: TextSource,
  chunks: AsyncIterable<Buffer>,
  doubt: Doubt,
): AsyncGenerator<Records> {
  const { separator, enclosure, hasHeader, encoding, fields, allowsBareBreaks } = format;
  const dialect: Dialect = { separator, enclosure };
  dialect.onFault = (fault, line) => {
    const known = source.knowsLines ? line : undefined;
    if (fault === 'unclosed enclosure') throw failed(FAULTS[fault], { line: known });
    doubt(FAULTS[fault], known);
  };
  const reader = new RecordReader(decodeText(chunks, encoding, doubt));
  try {
    let cellCount = fields.length;
    if (hasHeader && source.knowsLines) {
      const header = await reader.next(new Scanner(dialect, fields.length + 1), 1);
      if (!header) return;
      const titles = cellTexts(header);
      checkHeader(titles, format, doubt);
      cellCount = titles.length;
    }
    const breakableCells = allowsBareBreaks ? cellCount - 1 : 0;
    yield* reader.rest(new Scanner({ ...dialect, breakableCells }, fields.length));
  } catch (error) {
    throw locate(error, { file: source.path });
  } finally {
    await reader.close();
  }
}

/** The cells of the first record. */
function cellTexts({ bytes, cells }: Records): string[] {
  const present = cells.filter(({ starts }) => starts[0] !== NULL_START);
  return present.map(({ starts, ends }) => bytes.toString('utf8', starts[0], ends[0]).trim());
}

/** Kettle reads by position whatever the header says, which hides a changed layout. */
function checkHeader(
  titles: string[],
  { fields, separator }: Pick<CsvSettings, 'fields' | 'separator'>,
  doubt: Doubt,
): void {
  if (titles.length < fields.length) {
    const found = `${titles.length} of the step's ${fields.length} fields`;
    doubt(`the header has ${found}; is ${JSON.stringify(separator)} the separator?`);
  }
  const moved = fields.find(({ name }, index) => titles[index] !== name && titles.includes(name));
  if (moved) {
    const [actual, read] = [titles.indexOf(moved.name) + 1, fields.indexOf(moved) + 1];
    doubt(`the header has "${moved.name}" in column ${actual}, but it is read from column ${read}`);
  }
}
