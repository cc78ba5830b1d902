import type { Batch } from '../../../rows/batch.js';
import type { Layout } from '../../../rows/layout.js';
import type { Charset } from '../../../values/charsets.js';
import type { ByteSink } from '../../../values/bytes/byte-sink.js';
import { compileColumnWriter, holdsSpecials, type CellStyle } from './cells.js';
import type { OutputSettings } from './settings.js';

/** The input's fields with the step's formats, which later steps see too. */
export function formattedLayout({ settings, input }: { settings: OutputSettings; input: Layout }) {
  return settings.fields.reduce((layout, { field: own }) => {
    const index = layout.indexOf(own.name);
    if (index < 0) return layout;
    const { name, type, mask, encoding } = layout.fields[index];
    const kept = { name, type, mask: own.mask ?? mask, encoding: settings.encoding || encoding };
    return layout.replace(index, { ...layout.fields[index], ...own, ...kept, padded: true });
  }, input);
}

export interface LineFormat {
  header: string;
  /** Gives a function that adds one of the batch's rows to the sink. */
  bind(batch: Batch): (row: number) => void;
}

export function compileLineFormat(
  settings: OutputSettings,
  layout: Layout,
  charset: Charset,
  sink: ByteSink,
): LineFormat {
  const listed = settings.fields.map(({ field: { name }, nullText }) => {
    return { name, nullText, index: layout.require(name) };
  });
  const all = layout.names.map((name, index) => ({ name, nullText: '', index }));
  const columns = listed.length > 0 ? listed : all;
  const style = styleOf(settings, charset);
  const writers = columns.map(({ index, nullText }) =>
    compileColumnWriter(layout.fields[index], nullText, style, sink),
  );
  const titles = columns.map(({ name, index }) => {
    const isForced = settings.forcesEnclosure && layout.fields[index].type === 'String';
    const isNeeded = !settings.neverEnclosesByNeed && holdsSpecials(name, style);
    return isForced || isNeeded ? style.enclosure + name + style.enclosure : name;
  });
  const separator = Buffer.from(settings.separator);
  const lineEnd = Buffer.from(settings.lineEnd);
  return {
    header: titles.join(settings.separator) + settings.lineEnd,
    bind(batch) {
      const cells = writers.map((writer, i) => writer(batch.columns[columns[i].index]));
      return (row) => {
        for (let i = 0; i < cells.length; i++) {
          if (i > 0) sink.addMark(separator);
          cells[i](row);
        }
        sink.addMark(lineEnd);
      };
    },
  };
}

function styleOf(settings: OutputSettings, charset: Charset): CellStyle {
  const { separator, enclosure, isFastDump, forcesEnclosure, isPadded } = settings;
  const otherwise = settings.neverEnclosesByNeed ? 'never' : 'when needed';
  const encloses = forcesEnclosure && !isPadded ? 'always' : otherwise;
  return { separator, enclosure, encloses, isFastDump, charset };
}
