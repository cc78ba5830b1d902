import { failed, locate } from '../../../errors.js';
import { readChunks } from '../../../files/compression.js';
import type { FileInfo, FileRef, FolderEntry } from '../../../files/file-ref.js';
import { resolveFile } from '../../../files/resolve.js';
import { Batch, type Row } from '../../../rows/batch.js';
import { Layout } from '../../../rows/layout.js';
import type { RowWriter, Step } from '../../../transformation/step.js';
import type { Value } from '../../../values/types.js';
import { doubtsAbout, type Doubt } from '../../files/doubts.js';
import { findFiles, requireFiles, textsOf } from '../../files/file-list.js';
import { createRepeater } from '../repeat.js';
import { describeUrl, download } from './content.js';
import type { DocumentSettings } from './settings.js';

/** The values of the step's own fields in each row, or why that row cannot be made. */
export type Records = Iterable<Row | Error>;

export interface DocumentFormat {
  errorCode?: string;
  /** What a file of no bytes gives, where such files are allowed. */
  emptyFile?: () => Records;
  fromText(text: string): Records;
  fromBytes(chunks: AsyncIterable<Buffer>, doubt: Doubt): AsyncIterable<Records>;
}

interface Origin {
  batch: Batch;
  row: number;
  leading: Row;
}

/** Of the document that is being read. */
interface About {
  file?: string;
  details: Value[];
}

const LISTED: Origin = { batch: new Batch(Layout.EMPTY, [], 1), row: 0, leading: [] };

export async function listDocuments(step: Step<DocumentSettings>): Promise<FolderEntry[]> {
  const { isInField, files, allowsNoFile } = step.settings.source;
  if (isInField) return [];
  const found = requireFiles(await findFiles(step, files));
  if (found.length === 0 && !allowsNoFile) {
    throw failed(`no file was found at ${files.map(({ name }) => name).join(', ') || 'all'}`);
  }
  return found;
}

/** The whole work of a step that turns documents into rows. */
export async function readDocuments(
  step: Step<DocumentSettings>,
  listed: readonly FolderEntry[],
  format: DocumentFormat,
): Promise<void> {
  const { isInField } = step.settings.source;
  if (isInField && !(await step.input.hasRows())) return;
  const reader = new DocumentReader(step, format, step.output.rows(await step.outputLayout()));
  await (isInField ? reader.readInput() : reader.readListed(listed));
}

class DocumentReader {
  readonly #step: Step<DocumentSettings>;
  readonly #format: DocumentFormat;
  readonly #writer: RowWriter;
  readonly #repeat: (row: Row) => void;
  readonly #noFile: About;

  constructor(step: Step<DocumentSettings>, format: DocumentFormat, writer: RowWriter) {
    this.#step = step;
    this.#format = format;
    this.#writer = writer;
    this.#repeat = createRepeater(step.settings.columns);
    this.#noFile = { details: step.settings.source.details.fields('').map(() => null) };
  }

  get #isAtLimit(): boolean {
    const { limit } = this.#step.settings.source;
    return limit > 0 && this.#step.metrics.input >= limit;
  }

  async readListed(listed: readonly FolderEntry[]): Promise<void> {
    for (const entry of listed) {
      if (this.#isAtLimit) return;
      await this.#readFile(entry.file, entry, LISTED).catch((error: unknown) =>
        this.#reject(error, LISTED, entry.file.path),
      );
    }
  }

  async readInput(): Promise<void> {
    const { field, removesField } = this.#step.settings.source;
    for await (const batch of this.#step.input) {
      const textOf = textsOf(batch, field);
      const removed = batch.layout.require(field);
      for (let row = 0; row < batch.length; row++) {
        if (this.#isAtLimit) return;
        const origin = { batch, row, leading: batch.row(row) };
        if (removesField) origin.leading.splice(removed, 1);
        try {
          await this.#readField(textOf(row), origin);
        } catch (error) {
          this.#reject(error, origin);
        }
      }
    }
  }

  async #readField(text: string, origin: Origin): Promise<void> {
    const { settings, variables, run } = this.#step;
    if (!settings.source.namesFile && !settings.source.namesUrl) {
      return this.#send(this.#format.fromText(text), origin, this.#noFile);
    }
    const name = variables.expand(text);
    const isWeb = !settings.source.namesFile && /^https?:/i.test(name);
    const file = isWeb ? undefined : resolveFile(name, run.options);
    const path = file?.path ?? describeUrl(name);
    try {
      if (file) await this.#readFile(file, await file.stat(), origin);
      else
        await this.#readBytes(download(name, run.signal), origin, { ...this.#noFile, file: path });
    } catch (error) {
      throw locate(error, { file: path });
    }
  }

  async #readFile(file: FileRef, info: FileInfo | undefined, origin: Origin): Promise<void> {
    const { skipsEmpty, addsToResult, details } = this.#step.settings.source;
    if (info?.kind !== 'file') throw failed('there is no such file');
    const about = { file: file.path, details: details.values(file, info) };
    if (info.size === 0 && !skipsEmpty) throw failed('the file is empty');
    if (info.size === 0) return this.#send(this.#format.emptyFile?.() ?? [], origin, about);
    if (addsToResult) this.#step.addResultFile(file.url);
    await this.#readBytes(readChunks(file), origin, about);
  }

  async #readBytes(chunks: AsyncIterable<Buffer>, origin: Origin, about: About): Promise<void> {
    const doubt = doubtsAbout(this.#step, about.file ?? '');
    for await (const records of this.#format.fromBytes(chunks, doubt)) {
      this.#step.run.signal.throwIfAborted();
      await this.#send(records, origin, about);
      if (this.#isAtLimit) return;
    }
  }

  async #send(records: Records, origin: Origin, { file, details }: About): Promise<void> {
    const { metrics, settings } = this.#step;
    for (const record of records) {
      if (record instanceof Error) {
        this.#reject(record, origin, file);
        continue;
      }
      metrics.input++;
      this.#repeat(record);
      if (settings.source.includesFile) record.push(file ?? null);
      if (settings.source.includesRowNumber) record.push(metrics.input);
      this.#writer.add(origin.leading.concat(record, details));
      if (this.#writer.isFull) await this.#writer.flush();
      if (this.#isAtLimit) return;
    }
  }

  #reject(error: unknown, { batch, row }: Origin, file?: string): void {
    this.#step.run.signal.throwIfAborted();
    const located = file === undefined ? error : locate(error, { file });
    this.#step.reject(batch, row, located, { code: this.#format.errorCode });
  }
}
