import type { Part } from '../survey.js';

/** The tags that name what a type writes. Most steps that write files use `file/name`. */
const OUTPUT_TAGS: Partial<Record<string, string>> = {
  TextFileOutput: 'file/name',
  TextFileOutputLegacy: 'file/name',
  ExcelOutput: 'file/name',
  TypeExitExcelWriterStep: 'file/name',
  XMLOutput: 'file/name',
  JsonOutput: 'file/name',
  PropertyOutput: 'file/name',
  SQLFileOutput: 'file/name',
  WRITE_TO_FILE: 'filename',
  CREATE_FILE: 'filename',
  ZIP_FILE: 'zipfilename',
  COPY_FILES: 'fields/field/destination_filefolder',
  MOVE_FILES: 'fields/field/destination_filefolder',
  COPY_MOVE_RESULT_FILENAMES: 'destination_folder',
};

/** Spoon puts this before the paths of a Copy files entry. */
const ENVIRONMENT_PREFIX = /^[A-Z]+_DEST_FILE-\d+-/;

/** The names of the files and folders that a part writes, as they stand in its settings. */
export function outputsOf({ type, element }: Part): string[] {
  const tag = OUTPUT_TAGS[type];
  const isUnused =
    element.flag('fileNameInField') ||
    element.flag('file/fileNameInField') ||
    element.text('operation_type') === 'outputvalue';
  if (!tag || isUnused) return [];
  const names = element.all(tag).map(({ content }) => content.replace(ENVIRONMENT_PREFIX, ''));
  return names.filter(Boolean);
}
