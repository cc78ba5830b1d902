import { failed } from '../../../errors.js';
import type { FileRef } from '../../../files/file-ref.js';
import { createTextEncoder } from '../../../files/utf8-stream.js';
import type { Batch } from '../../../rows/batch.js';
import type { Step } from '../../../transformation/step.js';
import { findCharset, type Charset } from '../../../values/charsets.js';
import { isYes } from '../../../values/defaults.js';
import { textsOf } from '../../files/file-list.js';
import { OutputFile } from '../../files/output-file.js';
import { buildOutputName } from '../../files/output-name.js';
import { ByteSink } from '../../../values/bytes/byte-sink.js';
import { compileLineFormat, type LineFormat } from './lines.js';
import { compileRelabelling } from './relabel.js';
import type { OutputSettings } from './settings.js';

interface Target {
  output: OutputFile;
  needsHeader: boolean;
  encode?: (text: string) => Buffer;
}

const NO_HEADER_ON_APPEND = 'KETTLE_COMPATIBILITY_TEXT_FILE_OUTPUT_APPEND_NO_HEADER';

/** Writes one step copy's rows to its file, its numbered parts, or the files that a field names. */
export class TextWriter {
  readonly #step: Step<OutputSettings>;
  readonly #settings: OutputSettings;
  readonly #resolve: (name: string) => FileRef;
  readonly #charset: Charset;
  readonly #sink = new ByteSink();
  /** The open files, by URL. */
  readonly #targets = new Map<string, Target>();
  #format?: LineFormat;
  #current?: Target;
  #part = 0;

  private constructor(step: Step<OutputSettings>, resolve: (name: string) => FileRef) {
    this.#step = step;
    this.#settings = step.settings;
    this.#resolve = resolve;
    this.#charset = findCharset(step.settings.encoding);
  }

  static async open(step: Step<OutputSettings>, resolve: (name: string) => FileRef) {
    const writer = new TextWriter(step, resolve);
    const { opensAtFirstRow, namesFileByField, appends } = step.settings;
    if (!opensAtFirstRow && !namesFileByField) {
      // Kettle looks for the file only after creating it, so an append then never gets a header.
      (await writer.#select()).needsHeader &&= !appends;
    }
    return writer;
  }

  async run(): Promise<void> {
    const step = this.#step;
    const layout = await step.outputLayout();
    const relabel = compileRelabelling(step, layout);
    for await (const arrived of step.input) {
      const batch = relabel(arrived);
      this.#format ??= compileLineFormat(this.#settings, layout, this.#charset, this.#sink);
      const addRow = this.#format.bind(batch);
      if (this.#settings.namesFileByField) await this.#writeByField(batch, addRow);
      else await this.#writeInParts(batch, addRow);
      await step.output.send(batch);
    }
    await this.#end();
  }

  async #writeInParts(batch: Batch, addRow: (row: number) => void): Promise<void> {
    const { splitEvery, hasFooter } = this.#settings;
    const { metrics } = this.#step;
    const linesPastSplit = () => (metrics.output + Number(hasFooter)) % splitEvery;
    for (let row = 0; row < batch.length;) {
      this.#addHeaderIfDue(this.#current ?? (await this.#select()));
      if (splitEvery > 0 && metrics.output > 0 && linesPastSplit() === 0) await this.#nextPart();
      const room = splitEvery > 0 ? splitEvery - linesPastSplit() : Infinity;
      const end = Math.min(batch.length, row + room);
      metrics.output += end - row;
      for (; row < end; row++) addRow(row);
      await this.#flush();
    }
  }

  async #nextPart(): Promise<void> {
    if (this.#settings.hasFooter) this.#addHeader();
    await this.#finishAll();
    this.#part++;
    this.#addHeaderIfDue(await this.#select());
  }

  async #writeByField(batch: Batch, addRow: (row: number) => void): Promise<void> {
    const { fileField } = this.#settings;
    const nameOf = textsOf(batch, fileField);
    const rowsByName = new Map<string, number[]>();
    let name = '';
    for (let row = 0; row < batch.length; row++) {
      name = nameOf(row);
      if (!name) throw failed('the file name is empty', { field: fileField });
      if (!rowsByName.get(name)?.push(row)) rowsByName.set(name, [row]);
    }
    for (const [own, rows] of rowsByName) {
      this.#addHeaderIfDue(await this.#select(this.#step.variables.expand(own)));
      for (const row of rows) addRow(row);
      this.#step.metrics.output += rows.length;
      await this.#flush();
    }
    // Kettle gives the footer and the last line only to the file of the last row.
    await this.#select(this.#step.variables.expand(name));
  }

  async #end(): Promise<void> {
    const { hasFooter, lastLine, namesFileByField } = this.#settings;
    if (hasFooter && this.#format) this.#addHeader();
    if (lastLine !== '' && !this.#current && !namesFileByField) await this.#select();
    if (lastLine.trim() !== '' && this.#current) this.#addLine(lastLine);
    await this.#finishAll();
  }

  async #finishAll(): Promise<void> {
    await this.#flush();
    for (const { output } of this.#targets.values()) await output.finish();
    this.#targets.clear();
  }

  #addHeaderIfDue(target: Target): void {
    if (target.needsHeader) this.#addHeader();
    target.needsHeader = false;
  }

  #addHeader(): void {
    this.#addLine(this.#format?.header ?? '');
  }

  #addLine(text: string): void {
    this.#sink.addText(text);
    this.#step.metrics.output++;
  }

  async #flush(): Promise<void> {
    const bytes = this.#sink.take();
    await this.#current?.output.write(this.#current.encode?.(bytes.toString()) ?? bytes);
  }

  /** Makes the file of this name the current one, and opens it if need be. */
  async #select(name = this.#settings.naming.name): Promise<Target> {
    const { naming, compression, splitEvery } = this.#settings;
    const part = splitEvery > 0 ? this.#part : undefined;
    const build = (extension: string) =>
      buildOutputName(this.#step, { ...naming, name, extension }, part);
    const plain = build(naming.extension);
    const file = this.#resolve(
      { None: plain, GZip: `${plain}.gz`, Zip: build('zip') }[compression],
    );
    this.#current = this.#targets.get(file.url) ?? (await this.#open(file, plain));
    this.#targets.set(file.url, this.#current);
    return this.#current;
  }

  async #open(file: FileRef, plainName: string): Promise<Target> {
    const { appends, compression, hasHeader, createsFolder, addsToResult } = this.#settings;
    const old = appends ? await file.stat() : undefined;
    if (old && compression === 'Zip') throw failed(`cannot append to the Zip file ${file.path}`);
    const output = await OutputFile.open(this.#step, file, {
      append: appends && compression !== 'Zip',
      createFolder: createsFolder,
      addToResult: addsToResult,
      compression,
      entryName: this.#resolve(plainName).name,
    });
    const skipsHeader = old || (appends && isYes(this.#step.variables.get(NO_HEADER_ON_APPEND)));
    const encode = this.#charset.isUtf8 ? undefined : createTextEncoder(this.#charset, !old?.size);
    return { output, needsHeader: hasHeader && !skipsHeader, encode };
  }
}
