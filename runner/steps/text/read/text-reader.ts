import { locate, SamovarError } from '../../../errors.js';
import { readContents } from '../../../files/compression.js';
import type { FileRef } from '../../../files/file-ref.js';
import { Batch } from '../../../rows/batch.js';
import { ConstantColumn, ValueColumn, type Column } from '../../../rows/column.js';
import type { Layout } from '../../../rows/layout.js';
import type { Step } from '../../../transformation/step.js';
import type { Value } from '../../../values/types.js';
import { doubtsAbout, type Doubt } from '../../files/doubts.js';
import { countingColumn } from './columns.js';
import { compileFixedSplitter } from './fixed-cells.js';
import { ErrorNotes, skipBadFile } from './input-errors.js';
import { compileLineConversion, type ConvertedLines } from './input-rows.js';
import type { InputSettings } from './input-settings.js';
import { dropLoneReturns, LineSelector } from './line-selector.js';
import { RecordReader } from './record-reader.js';
import type { Lines, Records } from './records.js';
import { Scanner } from './scanner.js';
import { decodeText, FAULTS } from './text-file.js';

/** The values that every row of one file has, before and after those of its line. */
export interface FileValues {
  leading: Value[];
  trailing: Value[];
}

/** Reads files, one after another, for one copy of TextFileInput. */
export class TextReader {
  readonly #step: Step<InputSettings>;
  readonly #layout: Layout;
  readonly #convert: (records: Records) => ConvertedLines;
  #rowsWritten = 0;

  constructor(step: Step<InputSettings>, layout: Layout) {
    this.#step = step;
    this.#layout = layout;
    this.#convert = compileLineConversion(step.settings);
  }

  async read(file: FileRef, values: FileValues): Promise<void> {
    const step = this.#step;
    const { ignoresErrors, skipsBadFiles, addsToResult, lineNumberNotes } = step.settings;
    const notes = new ErrorNotes(step, lineNumberNotes, file);
    if (addsToResult) step.addResultFile(file.url);
    const linesBefore = step.metrics.input;
    let rowsInFile = 0;
    try {
      for await (const records of this.#records(file)) {
        const converted = this.#convert(records);
        // Kettle counts the lines in this file from 0.
        await notes.add(converted.badLines.map((number) => number - 1));
        await step.output.send(this.#complete(converted, file, values, rowsInFile));
        rowsInFile += records.lines.count;
      }
    } catch (error) {
      if (!(error instanceof SamovarError)) throw error;
      const isUnopened = step.metrics.input === linesBefore;
      if (!ignoresErrors || !skipsBadFiles || !isUnopened) throw locate(error, { file: file.path });
      skipBadFile(step, file, error);
    }
    await notes.finish();
    step.metrics.updated++;
  }

  async *#records(file: FileRef): AsyncGenerator<Records> {
    const { settings, metrics } = this.#step;
    const doubt = doubtsAbout(this.#step, file.path);
    const split = this.#splitter(doubt);
    const finder = lineFinder(settings);
    for await (const content of readContents(file, settings.compression)) {
      const text = decodeText(content, settings.encoding, doubt);
      const isMixed = !['dos', 'unix'].includes(settings.lineEnds);
      const selector = new LineSelector(settings, metrics);
      for await (const { lines } of new RecordReader(isMixed ? dropLoneReturns(text) : text).rest(
        finder,
      )) {
        yield split(selector.select(lines));
        if (selector.isDone) break;
      }
      yield split(selector.finish());
    }
  }

  #splitter(doubt: Doubt): (lines: Lines) => Records {
    const { settings } = this.#step;
    if (settings.isFixed) return compileFixedSplitter(settings);
    const { separator, enclosure, escape, fields } = settings;
    const scanner = new Scanner(
      { separator, enclosure, escape, onFault: (fault, line) => doubt(FAULTS[fault], line) },
      fields.length,
    );
    return (lines) => scanner.split(lines);
  }

  #complete(lines: ConvertedLines, file: FileRef, values: FileValues, rowsInFile: number): Batch {
    const { includesFile, includesRowNumber } = this.#step.settings;
    const { columns, length } = lines.batch;
    const constant = (value: Value) => new ConstantColumn(value, length);
    const all = [
      ...values.leading.map(constant),
      ...columns,
      ...(includesFile ? [constant(file.path)] : []),
      ...(includesRowNumber ? [this.#rowNumbers(lines, rowsInFile)] : []),
      ...values.trailing.map(constant),
    ];
    this.#rowsWritten += length;
    return new Batch(this.#layout, all, length);
  }

  /** Numbers by file count skipped lines too. */
  #rowNumbers({ batch, kept }: ConvertedLines, rowsInFile: number): Column {
    if (!this.#step.settings.numbersRowsByFile) {
      return countingColumn(this.#rowsWritten + 1, batch.length);
    }
    if (kept) return new ValueColumn(kept.map((row) => rowsInFile + row + 1));
    return countingColumn(rowsInFile + 1, batch.length);
  }
}

/** An enclosure can hold a line break only where rows are not laid out by counting lines. */
function lineFinder(settings: InputSettings): Scanner {
  const { isFixed, wraps, pageLines, separator, enclosure, escape } = settings;
  const isPhysical = isFixed || wraps > 0 || pageLines > 0 || enclosure === '';
  const dialect = isPhysical ? { separator: '', enclosure: '' } : { separator, enclosure, escape };
  return new Scanner({ ...dialect, keepsBlankLines: true }, 0);
}
