import { toUtf8 } from '../../../files/utf8-stream.js';
import { findCharset } from '../../../values/charsets.js';
import { valueDefaults } from '../../../values/defaults.js';
import type { Doubt } from '../../files/doubts.js';
import type { Fault } from './scanner.js';

export const FAULTS: Record<Fault, string> = {
  'unclosed enclosure': 'an enclosure opens on this line and is not closed',
  'text after enclosure': 'text follows a closing enclosure, so the enclosure is read as text',
  'bare line break':
    'this line has too few fields, and "new line possible in fields" joins it to the next',
};

/** A text file's content as UTF-8, with a doubt if it is not in the encoding. */
export function decodeText(
  chunks: AsyncIterable<Buffer>,
  encoding: string,
  doubt: Doubt,
): AsyncGenerator<Buffer> {
  const name = encoding || valueDefaults().encoding;
  return toUtf8(chunks, findCharset(name), () =>
    doubt(`it has bytes that are not ${name}, which are read as U+FFFD; check the encoding`),
  );
}
