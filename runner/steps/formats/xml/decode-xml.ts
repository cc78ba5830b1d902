import { failed } from '../../../errors.js';
import { toUtf8 } from '../../../files/utf8-stream.js';
import { findCharset } from '../../../values/charsets.js';

const DECLARED_ENCODING = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)/;

/** An XML file as UTF-8. A byte order mark overrules its declaration, and that overrules `fallback`. */
export async function* decodeXml(
  chunks: AsyncIterable<Buffer>,
  fallback: string,
): AsyncGenerator<Buffer> {
  const rest = chunks[Symbol.asyncIterator]();
  try {
    const first = await rest.next();
    if (first.done) return;
    const name = DECLARED_ENCODING.exec(first.value.toString('latin1', 0, 200))?.[1] ?? fallback;
    const all = async function* () {
      yield first.value;
      yield* { [Symbol.asyncIterator]: () => rest };
    };
    // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
    const actual = /^utf-?16/i.test(name) && name !== fallback ? 'UTF-8' : name;
    yield* toUtf8(all(), findCharset(actual), () => {
      throw failed(`it has bytes that are not ${actual}; check the encoding`);
    });
  } finally {
    await rest.return?.();
  }
}
