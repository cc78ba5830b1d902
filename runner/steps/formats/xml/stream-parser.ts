import { SaxesParser, type SaxesOptions } from 'saxes';
import { failed } from '../../../errors.js';

/** It knows only XML's own five entities, and never reads a DTD. */
export function createStreamParser<Options extends SaxesOptions>(options: Options) {
  const parser = new SaxesParser(options);
  parser.on('error', ({ message }) => {
    throw failed(`this is not well-formed XML: ${message.replace(/^(\d+):\d+/, 'line $1')}`);
  });
  return parser;
}
