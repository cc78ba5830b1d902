import { failed } from '../../errors.js';
import { compressing, type Compression } from '../../files/compression.js';
import type { FileRef, FileWriter, WriteOptions } from '../../files/file-ref.js';
import type { Step } from '../../transformation/step.js';

export interface OutputOptions extends WriteOptions {
  addToResult?: boolean;
  compression?: Compression;
  /** The name of the one entry of a Zip archive. */
  entryName?: string;
}

/**
 * A file that a step writes. A new or replaced one gets its name when the run finishes, or at
 * `finish` if a later step may need it; if the run fails before then, it is discarded.
 */
export class OutputFile {
  readonly file: FileRef;
  readonly #step: Step;
  readonly #options: OutputOptions;
  /** Every writer of this file in the fragment, this one included. */
  readonly #writers: OutputFile[];
  #writer?: FileWriter;
  #hasContent = false;
  #isFinished = false;
  #isSuperseded = false;
  #published?: Promise<void>;

  private constructor(step: Step, file: FileRef, options: OutputOptions) {
    this.file = file;
    this.#step = step;
    this.#options = options;
    this.#writers = step.run.shared<OutputFile[]>(`output file ${file.url}`, () => []);
  }

  static async open(step: Step, file: FileRef, options: OutputOptions = {}): Promise<OutputFile> {
    const output = new OutputFile(step, file, options);
    step.run.onClose(() => output.#writer?.discard());
    await output.#join();
    if (!options.append) output.#writer = await output.#openWriter();
    // Another step may yet replace the file, so one to append to is only created for now.
    else if (!(await file.stat())) await (await output.#openWriter()).commit();
    if (options.addToResult) step.addResultFile(file.url);
    return output;
  }

  /** The caller may use the bytes again once this resolves. */
  async write(bytes: Uint8Array): Promise<void> {
    if (bytes.length === 0) return;
    if (!this.#hasContent) await this.#claim();
    await (this.#writer ??= await this.#openWriter()).write(bytes);
  }

  /** Call it once, when the file is complete. */
  async finish(): Promise<void> {
    if (this.#options.append || this.#step.hasDependents) {
      await this.#publish();
    } else {
      await this.#writer?.close();
      this.#step.run.onFinish(() => this.#publish());
    }
    this.#isFinished = true;
  }

  async #openWriter(): Promise<FileWriter> {
    const { compression = 'None', entryName = this.file.name } = this.#options;
    return compressing(await this.file.write(this.#options), compression, entryName);
  }

  /** Writers that are done come first, so a file that is opened after them may replace theirs. */
  async #join(): Promise<void> {
    const done = this.#writers.filter((other) => other.#isFinished);
    const active = this.#writers.filter((other) => !other.#isFinished);
    this.#writers.splice(0, Infinity, ...active, this);
    for (const other of done) await other.#publish();
  }

  /** Settles with the file's other writers, so that none of them loses rows in silence. */
  async #claim(): Promise<void> {
    this.#hasContent = true;
    const others = this.#writers.filter((other) => other !== this);
    const rival = others.find((other) => other.#hasContent && this.#clashesWith(other));
    if (rival) {
      const who = rival.#step.name === this.#step.name ? 'another copy' : `"${rival.#step.name}"`;
      throw failed(`${who} writes ${this.file.path} too, and one would overwrite the other`);
    }
    for (const other of others.filter((one) => !one.#options.append)) {
      if (this.#options.append) await other.#publish();
      else other.#isSuperseded = true;
    }
    this.#isSuperseded = false;
  }

  #clashesWith(earlier: OutputFile): boolean {
    if (!this.#options.append) return true;
    const bothInPlace = earlier.#options.append && this.file.localPath !== undefined;
    return !earlier.#isFinished && !bothInPlace;
  }

  #publish(): Promise<void> | undefined {
    const isRedundant = !this.#options.append && this.#isSuperseded;
    return isRedundant ? undefined : (this.#published ??= this.#writer?.commit());
  }
}
