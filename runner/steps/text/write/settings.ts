import { EOL } from 'node:os';
import type { Compression } from '../../../files/compression.js';
import { fieldSetting } from '../../../kettle/field-setting.js';
import {
  choice,
  derived,
  expanded,
  expandedInteger,
  flag,
  group,
  list,
  parsed,
  refused,
  text,
  type Setting,
  type Settings,
} from '../../../kettle/settings.js';
import { outputNameSetting } from '../../files/output-name.js';

const LINE_ENDS = new Map(Object.entries({ dos: '\r\n', unix: '\n', cr: '\r', none: '' }));

/** Early Kettle had only the flag `zipped`. */
export function compressionSetting(path: string): Setting<Compression> {
  const forms = group({
    named: choice<Compression | ''>(path, ['None', 'GZip', 'Zip'], ''),
    isZipped: flag('file/zipped'),
  });
  return derived(forms, ({ named, isZipped }) => named || (isZipped ? 'Zip' : 'None'));
}

export const OUTPUT_SETTINGS = {
  naming: outputNameSetting(),
  namesFileByField: flag('fileNameInField'),
  fileField: text('fileNameField'),
  createsFolder: flag('create_parent_folder', true),
  opensAtFirstRow: flag('file/do_not_open_new_file_init'),
  appends: flag('file/append'),
  addsToResult: flag('file/add_to_result_filenames', true),
  splitEvery: expandedInteger('file/splitevery', 0),
  compression: compressionSetting('compression'),
  encoding: expanded('encoding'),
  separator: expanded('separator'),
  enclosure: expanded('enclosure'),
  forcesEnclosure: flag('enclosure_forced'),
  neverEnclosesByNeed: flag('enclosure_fix_disabled', true),
  isPadded: flag('file/pad'),
  isFastDump: flag('file/fast_dump'),
  hasHeader: flag('header'),
  hasFooter: flag('footer'),
  lineEnd: parsed('format', (name) => LINE_ENDS.get(name.toLowerCase()) ?? EOL),
  lastLine: expanded('endedLine'),
  fields: list('fields/field', group({ field: fieldSetting(), nullText: text('nullif') })),
  toCommand: refused('file/is_command'),
  toServlet: refused('file/servlet_output'),
};

export type OutputSettings = Settings<typeof OUTPUT_SETTINGS>;
