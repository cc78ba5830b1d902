import { failed, locate, messageOf, type Place } from '../../../errors.js';
import { fieldSetting } from '../../../kettle/field-setting.js';
import { expanded, flag, list, noEffect, text, type Settings } from '../../../kettle/settings.js';
import { Batch } from '../../../rows/batch.js';
import { ConstantColumn } from '../../../rows/column.js';
import { Layout } from '../../../rows/layout.js';
import { describeSource } from '../../../rows/lazy-column.js';
import type { Step } from '../../../transformation/step.js';
import type { Field } from '../../../values/types.js';
import { addedField } from '../../files/file-details.js';
import { compileColumnReader, countingColumn, readColumns, type ColumnReader } from './columns.js';
import type { Records } from './records.js';

/** The settings that CsvInput and ParallelGzipCsvInput share. */
export const CSV_SETTINGS = {
  file: expanded('filename'),
  fileField: text('filename_field'),
  includesFile: flag('include_filename'),
  rowNumberField: text('rownum_field'),
  separator: expanded('separator'),
  enclosure: expanded('enclosure'),
  hasHeader: flag('header'),
  isLazy: flag('lazy_conversion'),
  addsToResult: flag('add_filename_result'),
  isParallel: flag('parallel'),
  encoding: expanded('encoding'),
  fields: list('fields/field', fieldSetting()),
  tuning: noEffect('buffer_size'),
};

export type CsvSettings = Settings<typeof CSV_SETTINGS>;

/** A field as the steps with lazy conversion describe it. */
export function readField(
  field: Field,
  origin: string,
  { encoding, isLazy }: Pick<CsvSettings, 'encoding' | 'isLazy'>,
  lazyLength = -1,
): Field {
  const own = { ...field, origin, encoding: encoding || undefined };
  return isLazy ? { ...own, lazy: { ...own, length: lazyLength, precision: -1 } } : own;
}

export function csvLayout({ settings, name }: { settings: CsvSettings; name: string }): Layout {
  const { fileField, includesFile, rowNumberField } = settings;
  const fields = settings.fields.map((field) => readField(field, name, settings));
  if (includesFile && fileField) fields.push(addedField(fileField, 'String', name));
  if (rowNumberField) fields.push(addedField(rowNumberField, 'Integer', name));
  return Layout.EMPTY.append(fields);
}

export interface TextSource {
  /** As the user gave it. */
  name: string;
  path: string;
  /** False where reading began in the middle of the file. */
  knowsLines: boolean;
}

type RowSettings = Pick<CsvSettings, 'includesFile' | 'fileField' | 'rowNumberField'>;

/** Converts records and sends them on, with their file name and row number. */
export class RecordSender {
  readonly #step: Step;
  readonly #layout: Layout;
  readonly #extras?: RowSettings;
  readonly #readers: ColumnReader[];

  constructor(step: Step, layout: Layout, cellCount: number, extras?: RowSettings) {
    this.#step = step;
    this.#layout = layout;
    this.#extras = extras;
    this.#readers = layout.fields.slice(0, cellCount).map((field) => compileColumnReader(field));
  }

  async send(source: TextSource, all: AsyncIterable<Records>): Promise<void> {
    let rowNumber = 1;
    for await (const records of all) {
      const batch = this.#convert(source, records, rowNumber);
      rowNumber += records.lines.count;
      await this.#step.output.send(batch);
    }
  }

  #convert(source: TextSource, records: Records, rowNumber: number): Batch {
    const { count, starts, numbers } = records.lines;
    const placeOf = (row: number): Place => ({
      file: source.path,
      line: source.knowsLines ? numbers[row] : undefined,
    });
    describeSource(records.bytes, (offset) =>
      placeOf(starts.subarray(0, count).findLastIndex((start) => start <= offset)),
    );
    const { columns, badRows } = readColumns(this.#readers, records);
    const { includesFile, fileField, rowNumberField } = this.#extras ?? {};
    if (includesFile && fileField) columns.push(new ConstantColumn(source.name, count));
    if (rowNumberField) columns.push(countingColumn(rowNumber, count));
    const batch = new Batch(this.#layout, columns, count);
    this.#step.metrics.input += count;
    for (const [row, cells] of badRows) {
      if (!this.#step.hasErrorHop) throw locate(cells[0].error, placeOf(row));
      const error = failed(cells.map((cell) => messageOf(cell.error)).join(', '));
      const fields = cells.map(({ field }) => describeField(this.#layout.fields[field])).join(', ');
      this.#step.reject(batch, row, error, { code: 'CSVINPUT001', count: cells.length, fields });
    }
    return badRows.size === 0 ? batch : batch.filter((row) => !badRows.has(row));
  }
}

/** Kettle's error rows give a bad field's type here, not its name. */
function describeField({ type, length, precision }: Field): string {
  const hasPrecision = precision > 0 && (type === 'Number' || type === 'BigNumber');
  const isSized = length > 0 && ['Integer', 'Number', 'BigNumber'].includes(type);
  const size = isSized ? `(${length}${hasPrecision ? `, ${precision}` : ''})` : '';
  return `${type}${size}<binary-string>`;
}
