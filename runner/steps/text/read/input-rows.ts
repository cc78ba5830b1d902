import { locate, messageOf } from '../../../errors.js';
import { Batch } from '../../../rows/batch.js';
import { BytesColumn, ValueColumn, valuesOf, type Column } from '../../../rows/column.js';
import { Layout } from '../../../rows/layout.js';
import { compileCellParser, type NullRules } from '../../../values/cell-parser.js';
import { valueDefaults } from '../../../values/defaults.js';
import type { Field, Value } from '../../../values/types.js';
import { addedField } from '../../files/file-details.js';
import { compileColumnReader, readColumns, type BadCell, type ColumnReader } from './columns.js';
import type { InputSettings } from './input-settings.js';
import type { Records } from './records.js';

/** The fields that come from a file's lines: its own, then those that tell of errors. */
export function lineFields(settings: InputSettings, origin: string): Field[] {
  const dates = {
    lenientDate: settings.hasLenientDates,
    dateLocale: settings.dateLocale || undefined,
  };
  const own = settings.fields.map(({ field }) => ({ ...field, ...dates, origin }));
  const errors = errorFields(settings).map(({ name, type }) => addedField(name, type, origin));
  return [...own, ...errors];
}

function errorFields(settings: InputSettings) {
  const nameOf = ({ field }: BadCell) => settings.fields[field].field.name;
  const textOf = (cell: BadCell) => `${nameOf(cell)}: ${messageOf(cell.error)}`;
  const all = [
    { name: settings.errorCountField, type: 'Integer', of: (bad: BadCell[]) => bad.length },
    {
      name: settings.errorFieldsField,
      type: 'String',
      of: (bad: BadCell[]) => bad.map(nameOf).join('\t'),
    },
    {
      name: settings.errorTextField,
      type: 'String',
      of: (bad: BadCell[]) => bad.map(textOf).join('\n'),
    },
  ] as const;
  return all.filter(({ name }) => settings.ignoresErrors && name !== '');
}

export interface ConvertedLines {
  /** The `lineFields` of the lines that are kept. */
  batch: Batch;
  /** For each of those, its position among the records. Absent if all are kept. */
  kept?: number[];
  /** The numbers of the lines with ignored errors. */
  badLines: number[];
}

/** What it compiles remembers the last value of each field that repeats, from file to file. */
export function compileLineConversion(
  settings: InputSettings,
): (records: Records) => ConvertedLines {
  const layout = new Layout(lineFields(settings, ''));
  const readers = settings.fields.map((own, index) => compileReader(layout.fields[index], own));
  const errors = errorFields(settings);
  const repeaters = settings.fields.map(({ repeats }) => (repeats ? createRepeater() : undefined));
  return (records) => {
    const { count, numbers } = records.lines;
    const { columns, badRows } = readColumns(readers, records);
    for (const [row, [{ error }]] of settings.ignoresErrors ? [] : badRows) {
      throw locate(error, { line: numbers[row] });
    }
    const allRows = () => Array.from({ length: count }, (_, row) => row);
    for (const { of } of errors) {
      columns.push(new ValueColumn(allRows().map((row) => of(badRows.get(row) ?? []))));
    }
    const skips = settings.skipsBadLines && badRows.size > 0;
    const kept = skips ? allRows().filter((row) => !badRows.has(row)) : undefined;
    const filled = columns
      .map((column) => (kept ? column.take(kept) : column))
      .map((column, index) => repeaters[index]?.(column) ?? column);
    const badLines = [...badRows.keys()].map((row) => numbers[row]);
    return { batch: new Batch(layout, filled, kept?.length ?? count), kept, badLines };
  };
}

function createRepeater(): (column: Column) => Column {
  let last: Value = null;
  return (column) => new ValueColumn(valuesOf(column).map((value) => (last = value ?? last)));
}

function compileReader(field: Field, markers: NullRules): ColumnReader {
  const { emptyDiffersFromNull } = valueDefaults();
  if (!markers.nullIf && !markers.ifNull && !emptyDiffersFromNull) {
    return compileColumnReader(field, { blankIsEmpty: true });
  }
  const read = compileCellParser(field, markers);
  return (bytes, { starts, ends }, onBadCell) => {
    const texts = valuesOf(new BytesColumn(bytes, starts, ends)) as (string | null)[];
    const values = texts.map((text, row) => {
      try {
        // The exact "null if" text is null. With other case or trailing spaces it is only empty.
        return read(text === '' || text === markers.nullIf ? null : text);
      } catch (error) {
        onBadCell(row, error);
        return null;
      }
    });
    return new ValueColumn(values);
  };
}
