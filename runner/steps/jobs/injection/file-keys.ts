import { each, prefixed, type Keys } from './key-table.js';

const FIELD = {
  ...{ TYPE: 'type', FORMAT: 'format', LENGTH: 'length', PRECISION: 'precision' },
  ...{ CURRENCY: 'currency', DECIMAL: 'decimal', GROUP: 'group' },
};

const INPUT_FIELD = { ...FIELD, NAME: 'name', TRIM_TYPE: 'trim_type' };

const FILE_LIST = {
  FILENAME: 'file/name:.',
  FILEMASK: 'file/filemask:.',
  EXCLUDE_FILEMASK: 'file/exclude_filemask:.',
  FILE_REQUIRED: 'file/file_required:.?',
  INCLUDE_SUBFOLDERS: 'file/include_subfolders:.?',
};

export const FILE_KEYS: Record<string, Keys> = {
  CsvInput: {
    FILENAME: 'filename',
    FILENAME_FIELD: 'filename_field',
    ROW_NUM_FIELD: 'rownum_field',
    INCLUDE_FILENAME: 'include_filename?',
    DELIMITER: 'separator',
    ENCLOSURE: 'enclosure',
    HEADER_PRESENT: 'header?',
    BUFFERSIZE: 'buffer_size',
    LAZY_CONVERSION: 'lazy_conversion?',
    PARALLEL: 'parallel?',
    NEWLINE_POSSIBLE: 'newline_possible?',
    ENCODING: 'encoding',
    ADD_FILENAME_RESULT: 'add_filename_result?',
    ...each('fields/field', prefixed('FIELD_', INPUT_FIELD)),
  },
  ExcelInput: {
    ...FILE_LIST,
    SPREADSHEET_TYPE: 'spreadsheet_type',
    ...each('sheets/sheet', {
      SHEET_NAME: 'name',
      SHEET_START_ROW: 'startrow',
      SHEET_START_COL: 'startcol',
    }),
    ...each('fields/field', { ...INPUT_FIELD, REPEAT: 'repeat?' }),
  },
  JsonInput: each(
    'fields/field',
    prefixed('FIELD_', { ...INPUT_FIELD, PATH: 'path', REPEAT: 'repeat?' }),
  ),
  TextFileInput: {
    ...FILE_LIST,
    FILE_TYPE: 'file/type',
    COMPRESSION_TYPE: 'file/compression',
    SEPARATOR: 'separator',
    ENCLOSURE: 'enclosure',
    ESCAPE_CHAR: 'escapechar',
    HEADER_PRESENT: 'header?',
    NR_HEADER_LINES: 'nr_headerlines',
    HAS_FOOTER: 'footer?',
    NR_FOOTER_LINES: 'nr_footerlines',
    NO_EMPTY_LINES: 'noempty?',
    INCLUDE_FILENAME: 'include?',
    FILENAME_FIELD: 'include_field',
    INCLUDE_ROW_NUMBER: 'rownum?',
    ROW_NUMBER_FIELD: 'rownum_field',
    FILE_FORMAT: 'format',
    ENCODING: 'encoding',
    ROW_LIMIT: 'limit',
    DATE_FORMAT_LENIENT: 'date_format_lenient?',
    DATE_FORMAT_LOCALE: 'date_format_locale',
    ...each(
      'fields/field',
      prefixed('FIELD_', {
        ...INPUT_FIELD,
        POSITION: 'position',
        REPEAT: 'repeat?',
        NULL_STRING: 'nullif',
        IF_NULL: 'ifnull',
      }),
    ),
  },
  TextFileOutput: {
    FILENAME: 'file/name',
    EXTENSION: 'file/extention',
    APPEND: 'file/append?',
    RIGHT_PAD_FIELDS: 'file/pad?',
    FAST_DATA_DUMP: 'file/fast_dump?',
    SPLIT_EVERY: 'file/splitevery',
    INC_DATE_IN_FILENAME: 'file/add_date?',
    INC_TIME_IN_FILENAME: 'file/add_time?',
    CREATE_PARENT_FOLDER: 'create_parent_folder?',
    SEPARATOR: 'separator',
    ENCLOSURE: 'enclosure',
    FORCE_ENCLOSURE: 'enclosure_forced?',
    HEADER: 'header?',
    FOOTER: 'footer?',
    FORMAT: 'format',
    ENCODING: 'encoding',
    COMPRESSION: 'compression',
    ...each(
      'fields/field',
      prefixed('OUTPUT_', { ...FIELD, FIELDNAME: 'name', NULL: 'nullif', TRIM: 'trim_type' }),
    ),
  },
};
