import { failed, messageOf } from '../../../errors.js';
import type { FileRef } from '../../../files/file-ref.js';
import { resolveFile } from '../../../files/resolve.js';
import { Batch } from '../../../rows/batch.js';
import { Layout } from '../../../rows/layout.js';
import type { Step } from '../../../transformation/step.js';
import { encode } from '../../../values/charsets.js';
import { compileDateMask } from '../../../values/date-mask.js';
import { createField } from '../../../values/types.js';
import { describeMissing, type MissingFile } from '../../files/file-list.js';
import { OutputFile } from '../../files/output-file.js';
import type { InputSettings } from './input-settings.js';

type InputStep = Step<InputSettings>;
type NotingStep = Step<Pick<InputSettings, 'encoding' | 'missingFileNotes'>>;

/** One of Kettle's error files for one input file. It is made only if there is something to note. */
export class ErrorNotes {
  readonly #step: NotingStep;
  readonly #name?: string;
  #output?: OutputFile;

  constructor(
    step: NotingStep,
    where: { folder: string; extension: string },
    about: { name: string },
  ) {
    this.#step = step;
    if (where.folder === '') return;
    const stamp = compileDateMask('ddMMyyyy-HHmmss').format(step.run.startedAt);
    this.#name = `${where.folder}/${[about.name, stamp, where.extension].filter(Boolean).join('.')}`;
  }

  async add(lines: readonly (string | number)[]): Promise<void> {
    if (this.#name === undefined || lines.length === 0) return;
    const file = resolveFile(this.#name, this.#step.run.options);
    const options = { createFolder: true, addToResult: true };
    this.#output ??= await OutputFile.open(this.#step, file, options);
    await this.#output.write(encode(`${lines.join('\n')}\n`, this.#step.settings.encoding));
  }

  async finish(): Promise<void> {
    await this.#output?.finish();
  }
}

export async function noteMissingFile(step: NotingStep, missing: MissingFile): Promise<void> {
  step.log.warn(describeMissing(missing));
  const notes = new ErrorNotes(step, step.settings.missingFileNotes, missing.file);
  await notes.add([missing.isAbsent ? 'This file does not exist' : 'This file was not accessible']);
  await notes.finish();
}

/** Passes over a file that cannot be opened, and sends its name down the error hop. */
export function skipBadFile(step: InputStep, file: FileRef, error: unknown): void {
  const { badFileField, badFileMessageField } = step.settings;
  step.log.warn(`skipped a file: ${messageOf(error)}`);
  const named = [
    [badFileField, file.path],
    [badFileMessageField, messageOf(error)],
  ].filter(([name]) => name.trim() !== '');
  if (!step.hasErrorHop || named.length === 0) return;
  const layout = new Layout(named.map(([name]) => createField(name, 'String')));
  const batch = Batch.fromRows(layout, [named.map(([, value]) => value)]);
  step.reject(batch, 0, failed(file.path), { code: 'ERROR_CODE', count: 0 });
}
