import { createRequire } from 'node:module';
import type * as FastXml from 'fast-xml-parser';

/** Every run loads it, and its CommonJS build is one file, which takes a fifth of the time. */
export const { XMLBuilder, XMLParser, XMLValidator } = createRequire(import.meta.url)(
  'fast-xml-parser',
) as typeof FastXml;
