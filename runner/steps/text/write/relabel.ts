import { Batch } from '../../../rows/batch.js';
import { BytesColumn, ValueColumn, valuesOf } from '../../../rows/column.js';
import type { Layout } from '../../../rows/layout.js';
import type { Step } from '../../../transformation/step.js';
import { findCharset, type Charset } from '../../../values/charsets.js';
import type { Field } from '../../../values/types.js';
import { doubtsAbout } from '../../files/doubts.js';

const EVERY_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => byte);

/**
 * Gives a batch the step's layout. Kettle does not convert a lazily read String to the output's
 * encoding: it takes the old bytes to be in it. We follow where that keeps the bytes.
 */
export function compileRelabelling(step: Step, layout: Layout): (batch: Batch) => Batch {
  const doubt = doubtsAbout(step, step.run.request.file);
  const charsets = layout.fields.map(mistakenCharsets);
  return (batch) => {
    const columns = batch.columns.map((column, index) => {
      const pair = charsets[index];
      if (!pair || !(column instanceof BytesColumn)) return column;
      const texts = valuesOf(column) as (string | null)[];
      const relabelled = texts.map((text) => text && pair.written.decode(pair.read.encode(text)));
      if (relabelled.some((text, row) => text !== texts[row])) {
        doubt(`under lazy conversion "${layout.names[index]}" keeps the encoding it was read in`);
      }
      return new ValueColumn(relabelled);
    });
    return new Batch(layout, columns, batch.length);
  };
}

function mistakenCharsets(field: Field): { read: Charset; written: Charset } | undefined {
  const { type, lazy, trim, encoding } = field;
  if (type !== 'String' || lazy?.trim !== 'none' || trim !== 'none') return undefined;
  const [read, written] = [findCharset(lazy.encoding), findCharset(encoding)];
  if (read.name === written.name || written.isUtf8) return undefined;
  const isSingleByte = written.decode(EVERY_BYTE).length === EVERY_BYTE.length;
  return isSingleByte ? { read, written } : undefined;
}
