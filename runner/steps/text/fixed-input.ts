import { failed } from '../../errors.js';
import { readChunks } from '../../files/compression.js';
import type { FileRef } from '../../files/file-ref.js';
import { resolveFile } from '../../files/resolve.js';
import { fieldSetting } from '../../kettle/field-setting.js';
import {
  choice,
  expanded,
  expandedInteger,
  flag,
  group,
  integer,
  list,
  noEffect,
} from '../../kettle/settings.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { findCharset } from '../../values/charsets.js';
import { doubtsAbout } from '../files/doubts.js';
import { readField, RecordSender } from './read/csv-rows.js';
import { fixedRecords } from './read/fixed-records.js';
import { sizeOf } from './read/shares.js';

const UTF8_MARK = Buffer.from('\ufeff');

export default defineStep({
  ids: ['FixedInput'],
  summary: 'Reads a file of records whose fields have fixed widths in bytes.',
  departures: [
    'In parallel, only the first copy skips the header, and a last line with no line end is read.',
    'A UTF-8 byte order mark is dropped.',
  ],
  settings: {
    file: expanded('filename'),
    lineWidth: expandedInteger('line_width', 0),
    hasHeader: flag('header'),
    hasLineEnds: flag('line_feed'),
    lineEndBytes: choice('file_type', { NONE: 0, UNIX: 1, DOS: 2 }, 0),
    isLazy: flag('lazy_conversion'),
    isParallel: flag('parallel'),
    encoding: expanded('encoding'),
    addsToResult: flag('add_to_result_filenames'),
    fields: list('fields/field', group({ field: fieldSetting(), width: integer('width', -1) })),
    tuning: noEffect('buffer_size'),
  },
  fields: ({ settings, name }) =>
    Layout.EMPTY.append(
      settings.fields.map(({ field }) => readField(field, name, settings, field.length)),
    ),
  async initialise({ settings, run }) {
    const widths = settings.fields.map(({ width }) => width);
    if (widths.some((width) => width < 0) || !widths.some((width) => width > 0)) {
      throw failed('it needs fields, each with a width');
    }
    const file = resolveFile(settings.file, run.options);
    const format = {
      widths,
      hasLineEnds: settings.hasLineEnds,
      charset: findCharset(settings.encoding),
    };
    return { file, size: await sizeOf(file), format };
  },
  async run(step, { file, size, format }) {
    const { settings } = step;
    const copy = settings.isParallel ? step.copy : { number: 0, count: 1 };
    const lineBytes = settings.lineWidth + (settings.hasLineEnds ? settings.lineEndBytes : 0);
    if (copy.count > 1 && lineBytes <= 0) throw failed('reading in parallel needs the line width');
    const first = await markBytes(file);
    const lineCount = Math.floor((size - first) / Math.max(1, lineBytes));
    const startOf = (number: number) =>
      number === copy.count
        ? size
        : first + lineBytes * Math.round((number * lineCount) / copy.count);
    const share = { start: startOf(copy.number), end: startOf(copy.number + 1) };
    const source = { name: settings.file, path: file.path, knowsLines: share.start === first };
    if (settings.addsToResult) step.addResultFile(file.url);
    const skipsFirst = settings.hasHeader && source.knowsLines;
    const doubt = doubtsAbout(step, file.path);
    const sender = new RecordSender(step, await step.outputLayout(), settings.fields.length);
    await sender.send(source, fixedRecords(readChunks(file, share), format, skipsFirst, doubt));
  },
});

async function markBytes(file: FileRef): Promise<number> {
  for await (const head of readChunks(file, { end: UTF8_MARK.length })) {
    if (head.equals(UTF8_MARK)) return head.length;
  }
  return 0;
}
