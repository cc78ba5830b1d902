import { failed } from '../../../errors.js';
import type { FileRef } from '../../../files/file-ref.js';
import { resolveFile } from '../../../files/resolve.js';
import type { Row } from '../../../rows/batch.js';
import { Layout } from '../../../rows/layout.js';
import { defineStep, type LayoutContext } from '../../../transformation/declaration.js';
import type { Step } from '../../../transformation/step.js';
import { findCharset } from '../../../values/charsets.js';
import { fileDetailsSetting, addedField } from '../../files/file-details.js';
import { findFiles, namesFromField, requireFiles, type FileList } from '../../files/file-list.js';
import { noteMissingFile } from './input-errors.js';
import { lineFields } from './input-rows.js';
import { INPUT_SETTINGS, type InputSettings } from './input-settings.js';
import { TextReader } from './text-reader.js';

/** Kettle's two text input steps differ only in the type of the field for a file's size. */
export function defineTextInput(id: string, summary: string, sizeType: 'String' | 'Integer') {
  return defineStep({
    ids: [id],
    summary,
    limits: [
      'As in Kettle, the limit counts header lines, and each further file still gives one row.',
    ],
    departures: [
      'A line break inside an enclosure is part of the value. Kettle 8.2 ends the row there.',
      'A value whose enclosure is not closed, or has text after it, is kept as written, with a warning.',
      'Every entry of a Zip file is read. Kettle reads only the first.',
      'In the mixed format, a file whose lines all end in CR is read line by line.',
    ],
    settings: { ...INPUT_SETTINGS, details: fileDetailsSetting({}, sizeType) },
    errorHop: true,
    infoInputs: ({ acceptsNames, namingStep }) => (acceptsNames ? [namingStep] : []),
    fields: outputFields,
    initialise,
    async run(step, { files, missing }) {
      for (const one of missing) await noteMissingFile(step, one);
      const reader = new TextReader(step, await step.outputLayout());
      for (const { file, leading = [] } of step.settings.acceptsNames
        ? await namedFiles(step)
        : files) {
        const trailing = step.settings.details.values(file, await file.stat());
        await reader.read(file, { leading, trailing });
      }
    },
  });
}

function outputFields({ settings, name, input, info }: LayoutContext<InputSettings>): Layout {
  const { acceptsNames, passesFields, namingStep, includesFile, includesRowNumber } = settings;
  const naming = () => (namingStep === '' ? input : info(namingStep));
  return (acceptsNames && passesFields ? naming() : Layout.EMPTY).append([
    ...lineFields(settings, name),
    ...(includesFile ? [addedField(settings.fileField, 'String', name, 100)] : []),
    ...(includesRowNumber ? [addedField(settings.rowNumberField, 'Integer', name)] : []),
    ...settings.details.fields(name),
  ]);
}

export interface Source {
  file: FileRef;
  leading?: Row;
}

async function initialise(
  step: Step<InputSettings>,
): Promise<{ files: Source[] } & Pick<FileList, 'missing'>> {
  const { isFixed, separator, encoding, acceptsNames, files, ignoresErrors } = step.settings;
  if (!isFixed && separator === '') throw failed('no separator is set');
  findCharset(encoding);
  const list = await findFiles(step, acceptsNames ? [] : files);
  if (!ignoresErrors) requireFiles(list);
  if (!acceptsNames && list.files.length === 0) step.log.warn('no file matches its list of files');
  return list;
}

/** All names are taken first, so that a step that writes the files has finished them. */
async function namedFiles(step: Step<InputSettings>): Promise<Source[]> {
  const { namingStep, namingField, passesFields } = step.settings;
  const input = namingStep === '' ? step.input : step.inputFrom(namingStep);
  const sources: Source[] = [];
  for await (const { name, batch, row } of namesFromField(input, namingField)) {
    const file = resolveFile(name, step.run.options);
    sources.push({ file, leading: passesFields ? batch.row(row) : [] });
  }
  return sources;
}
