import { each, prefixed, type Keys } from './key-table.js';

export const ROW_KEYS: Record<string, Keys> = {
  AnalyticQuery: {
    GROUP_FIELDS: 'group/field:name',
    ...each(
      'fields/field',
      prefixed('OUTPUT.', {
        AGGREGATE_FIELD: 'aggregate',
        SUBJECT_FIELD: 'subject',
        AGGREGATE_TYPE: 'type|direction',
        VALUE_FIELD: 'valuefield',
      }),
    ),
  },
  Append: { HEAD_STEP: 'head_name', TAIL_STEP: 'tail_name' },
  Denormaliser: each('fields/field', {
    NAME: 'field_name',
    KEY_VALUE: 'key_value',
    ...prefixed('TARGET_', {
      NAME: 'target_name',
      TYPE: 'target_type',
      LENGTH: 'target_length',
      PRECISION: 'target_precision',
      CURRENCY: 'target_currency_symbol',
      DECIMAL: 'target_decimal_symbol',
      GROUP: 'target_grouping_symbol',
      FORMAT: 'target_format',
      AGGREGATION: 'target_aggregation_type',
    }),
  }),
  FilterRows: {
    SEND_TRUE_STEP: 'send_true_to',
    SEND_FALSE_STEP: 'send_false_to',
    CONDITION: 'compare|condition',
  },
  GroupBy: {
    PASS_ALL_ROWS: 'all_rows?',
    TEMP_DIRECTORY: 'directory',
    TEMP_FILE_PREFIX: 'prefix',
    GROUP_LINE_NUMBER_ENABLED: 'add_linenr?',
    GROUP_LINE_NUMBER_FIELDNAME: 'linenr_fieldname',
    ALLWAYS_PASS_A_ROW: 'give_back_row?',
    GROUP_FIELDNAME: 'group/field:name',
    ...each('fields/field', {
      AGG_FIELDNAME: 'aggregate',
      AGG_SUBJECT: 'subject',
      AGG_TYPE: 'type',
      AGG_VALUE: 'valuefield',
    }),
  },
  JoinRows: {
    TEMP_DIR: 'directory',
    TEMP_FILE_PREFIX: 'prefix',
    MAX_CACHE_SIZE: 'cache_size',
    MAIN_STEP: 'main',
    CONDITION: 'compare|condition',
  },
  MemoryGroupBy: {
    GROUPFIELD: 'group/field:name',
    ALWAYSGIVINGBACKONEROW: 'give_back_row?',
    ...each('fields/field', {
      AGGREGATEFIELD: 'aggregate',
      SUBJECTFIELD: 'subject',
      AGGREGATETYPE: 'type|aggregate',
      VALUEFIELD: 'valuefield',
    }),
  },
  MergeJoin: { JOIN_TYPE: 'join_type', KEY_FIELD1: 'keys_1/key:.', KEY_FIELD2: 'keys_2/key:.' },
  MergeRows: { FLAG_FIELD: 'flag_field', KEY_FIELDS: 'keys/key:.', VALUE_FIELDS: 'values/value:.' },
  MultiwayMergeJoin: { JOIN_TYPE: 'join_type', KEY_FIELDS: 'keys/key:.' },
  Normaliser: each('fields/field', { NAME: 'name', VALUE: 'value', NORMALISED: 'norm' }),
  SortedMerge: each('fields/field', { FIELD_NAME: 'name', ASCENDING: 'ascending?' }),
  SortRows: {
    SORT_DIRECTORY: 'directory',
    SORT_FILE_PREFIX: 'prefix',
    SORT_SIZE_ROWS: 'sort_size',
    FREE_MEMORY_TRESHOLD: 'free_memory',
    ONLY_PASS_UNIQUE_ROWS: 'unique_rows?',
    COMPRESS_TEMP_FILES: 'compress?',
    // Kettle's IGNORE_CASE really sets "case sensitive".
    ...each('fields/field', {
      NAME: 'name',
      SORT_ASCENDING: 'ascending?',
      IGNORE_CASE: 'case_sensitive?',
      COLLATOR_ENABLED: 'collator_enabled?',
      COLLATOR_STRENGTH: 'collator_strength',
      PRESORTED: 'presorted?',
    }),
  },
  StreamLookup: {
    PRESERVE_MEMORY: 'preserve_memory?',
    SORTED_LIST: 'sorted_list?',
    INTEGER_PAIR: 'integer_pair?',
    ...each('lookup/key', { KEY_STREAM: 'name', KEY_LOOKUP: 'field' }),
    ...each(
      'lookup/value',
      prefixed('RETRIEVE_', {
        VALUE: 'name',
        VALUE_NAME: 'rename',
        VALUE_DEFAULT: 'default',
        DEFAULT_TYPE: 'type',
      }),
    ),
  },
  SwitchCase: {
    FIELD_NAME: 'fieldname',
    VALUE_TYPE: 'case_value_type',
    VALUE_FORMAT: 'case_value_format',
    VALUE_DECIMAL: 'case_value_decimal',
    VALUE_GROUP: 'case_value_group',
    DEFAULT_TARGET_STEP_NAME: 'default_target_step',
    CONTAINS: 'use_contains?',
    ...each(
      'cases/case',
      prefixed('SWITCH_CASE_TARGET.', {
        CASE_VALUE: 'value',
        CASE_TARGET_STEP_NAME: 'target_step',
      }),
    ),
  },
};
