import {
  expanded,
  flag,
  group,
  integer,
  list,
  noEffect,
  parsed,
  text,
  type Settings,
} from '../../../kettle/settings.js';
import { fileDetailsSetting } from '../../files/file-details.js';
import { fileListSetting } from '../../files/file-list.js';
import { inputFieldShape } from '../repeat.js';

const notesSetting = (prefix: string) =>
  group({
    folder: expanded(`${prefix}_files_destination_directory`),
    extension: text(`${prefix}_files_extension`),
  });

export const EXCEL_INPUT_SETTINGS = {
  files: fileListSetting(),
  takesNames: flag('accept_filenames'),
  nameField: text('accept_field'),
  nameStep: text('accept_stepname'),
  addsToResult: flag('add_to_result_filenames', true),
  isJxl: parsed('spreadsheet_type', (engine) => !['POI', 'SAX_POI', 'ODS'].includes(engine)),
  encoding: text('encoding'),
  sheets: list(
    'sheets/sheet',
    group({ name: text('name'), row: integer('startrow', 0), column: integer('startcol', 0) }),
  ),
  hasHeader: flag('header'),
  skipsEmpty: flag('noempty', true),
  stopsOnEmpty: flag('stoponempty'),
  predatesEmptyRows: parsed('noempty', (value) => value === ''),
  limit: integer('limit', 0),
  columns: list('fields/field', group(inputFieldShape())),
  fileField: text('filefield'),
  sheetField: text('sheetfield'),
  sheetRowField: text('sheetrownumfield'),
  rowNumberField: text('rownumfield'),
  details: fileDetailsSetting(),
  isStrict: flag('strict_types'),
  ignoresErrors: flag('error_ignored'),
  skipsBadRows: flag('error_line_skipped'),
  missingFileNotes: notesSetting('error_line'),
  badRowNotes: notesSetting('line_number'),
  unused: noEffect(
    'rownum_field',
    'bad_line_files_destination_directory',
    'bad_line_files_extension',
  ),
  protection: noEffect('password'),
};

export type ExcelInputSettings = Settings<typeof EXCEL_INPUT_SETTINGS>;
