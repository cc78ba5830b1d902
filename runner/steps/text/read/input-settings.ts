import { fieldSetting } from '../../../kettle/field-setting.js';
import {
  choice,
  derived,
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
import { compressionSetting } from '../write/settings.js';

const BASE64_PREFIX = 'Base64: ';

const filterSetting = group({
  text: parsed('filter_string', (stored, variables) => {
    const encoded = stored.startsWith(BASE64_PREFIX) && stored.slice(BASE64_PREFIX.length);
    return variables.expand(encoded === false ? stored : Buffer.from(encoded, 'base64').toString());
  }),
  position: integer('filter_position', -1),
  endsFile: flag('filter_is_last_line'),
  isPositive: flag('filter_is_positive'),
});

/** Early Kettle had one filter, whose tags stood among the step's own. */
const filtersSetting = derived(
  group({ early: text('filter'), only: filterSetting, all: list('filters/filter', filterSetting) }),
  ({ early, only, all }) => (early === '' ? all : [only]),
);

/** A number of lines that counts only while its check box is on. */
function lineCount(checkBox: string, tag: string) {
  const parts = group({ isOn: flag(checkBox), count: integer(tag, 1) });
  return derived(parts, ({ isOn, count }) => (isOn ? Math.max(0, count) : 0));
}

function errorFile(prefix: string) {
  return group({
    folder: expanded(`${prefix}_files_destination_directory`),
    extension: text(`${prefix}_files_extension`),
  });
}

export const INPUT_SETTINGS = {
  files: fileListSetting(),
  acceptsNames: flag('accept_filenames'),
  namingStep: text('accept_stepname'),
  namingField: text('accept_field'),
  passesFields: flag('passing_through_fields'),
  addsToResult: flag('add_to_result_filenames', true),

  isFixed: choice('file/type', { CSV: false, Fixed: true }, false),
  compression: compressionSetting('file/compression'),
  encoding: expanded('encoding'),
  lineEnds: parsed('format', (name) => name.toLowerCase()),
  separator: expanded('separator'),
  enclosure: expanded('enclosure'),
  escape: expanded('escapechar'),
  countsBytes: parsed('length', (unit) => unit !== '' && unit.toLowerCase() !== 'characters'),

  hasHeader: flag('header'),
  headerLines: integer('nr_headerlines', 1),
  footerLines: lineCount('footer', 'nr_footerlines'),
  wraps: lineCount('line_wrapped', 'nr_wraps'),
  pageLines: lineCount('layout_paged', 'nr_lines_per_page'),
  documentHeaderLines: lineCount('layout_paged', 'nr_lines_doc_header'),
  skipsEmptyLines: flag('noempty', true),
  filters: filtersSetting,
  limit: integer('limit', 0),

  fields: list(
    'fields/field',
    group({
      field: fieldSetting(),
      position: integer('position', -1),
      nullIf: text('nullif'),
      ifNull: text('ifnull'),
      repeats: flag('repeat'),
    }),
  ),
  hasLenientDates: flag('date_format_lenient', true),
  dateLocale: text('date_format_locale'),
  includesFile: flag('include'),
  fileField: text('include_field'),
  includesRowNumber: flag('rownum'),
  rowNumberField: text('rownum_field'),
  numbersRowsByFile: flag('rownumByFile'),
  details: fileDetailsSetting(),

  ignoresErrors: flag('error_ignored'),
  skipsBadLines: flag('error_line_skipped'),
  errorCountField: text('error_count_field'),
  errorFieldsField: text('error_fields_field'),
  errorTextField: text('error_text_field'),
  skipsBadFiles: flag('skip_bad_files'),
  badFileField: expanded('file_error_field'),
  badFileMessageField: expanded('file_error_message_field'),
  missingFileNotes: errorFile('error_line'),
  lineNumberNotes: errorFile('line_number'),

  unused: noEffect(
    'enclosure_breaks',
    'bad_line_files_destination_directory',
    'bad_line_files_extension',
  ),
};

export type InputSettings = Settings<typeof INPUT_SETTINGS>;
