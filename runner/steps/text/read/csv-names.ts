import { failed } from '../../../errors.js';
import type { Step } from '../../../transformation/step.js';
import { namesFromField } from '../../files/file-list.js';
import type { CsvSettings } from './csv-rows.js';

/** The names from the input rows, or else the step's own. */
export async function csvFileNames(step: Step<CsvSettings>): Promise<string[]> {
  if (!step.input.connected) {
    if (step.settings.file === '') throw failed('no file name is set');
    return [step.settings.file];
  }
  const names: string[] = [];
  const field = step.variables.expand(step.settings.fileField);
  for await (const { name } of namesFromField(step.input, field)) names.push(name);
  return names;
}
