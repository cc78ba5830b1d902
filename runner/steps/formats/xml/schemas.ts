import path from 'node:path';
import {
  XmlBufferInputProvider,
  xmlCleanupInputProvider,
  xmlRegisterInputProvider,
  XsdValidator,
} from 'libxml2-wasm';
import { failed, locate } from '../../../errors.js';
import { readChunks } from '../../../files/compression.js';
import type { FileRef } from '../../../files/file-ref.js';
import { gather } from '../documents/content.js';
import { decodeXml } from './decode-xml.js';
import { describeXmlError, parseXml } from './tree.js';

const REFERENCES = '/*/*[contains("include import redefine", local-name())]/@schemaLocation';
const MOST_FILES = 1000;

export interface Schema {
  validator: XsdValidator;
  dispose(): void;
}

/** Without its declaration, which may name another encoding. Lines keep their numbers. */
export async function readXmlFile(file: FileRef): Promise<Buffer> {
  const utf8 = await gather(decodeXml(readChunks(file), 'UTF-8'));
  return utf8.toString('latin1', 0, 6) === '<?xml ' ? utf8.subarray(utf8.indexOf('?>') + 2) : utf8;
}

/** The file that a schema location names. Nothing is fetched from the web. */
function schemaFileAt(location: string, base: FileRef): FileRef {
  if (/^[a-z]+:|^\//i.test(location)) {
    throw failed(`the schema location ${location} is not a relative path; use a local copy`);
  }
  return base.parent().child(location);
}

/** libxml2 cannot wait for a file, so all that a schema includes is read first. */
async function collect(file: FileRef, name: string, found: Map<string, Buffer>): Promise<void> {
  if (found.has(name)) return;
  if (found.size >= MOST_FILES) throw failed(`the schema includes over ${MOST_FILES} files`);
  const bytes = await readXmlFile(file);
  found.set(name, bytes);
  const document = parseXml(bytes);
  const locations = document.find(REFERENCES).map(({ content }) => content);
  document.dispose();
  for (const location of locations) {
    const included = schemaFileAt(location, file);
    await collect(included, path.posix.resolve(name, '..', location), found).catch(
      (error: unknown) => {
        throw locate(error, { file: included.path });
      },
    );
  }
}

export async function loadSchema(file: FileRef): Promise<Schema> {
  // libxml2 reads names as URLs, so the folders get plain stand-ins.
  const name = file.url.replace(/[^/]*\/+/g, '/folder/').replaceAll('//', '/');
  const files = new Map<string, Buffer>();
  await collect(file, name, files).catch((error: unknown) => {
    throw locate(error, { file: file.path });
  });
  const document = parseXml(files.get(name) as Buffer, name);
  xmlRegisterInputProvider(new XmlBufferInputProvider(Object.fromEntries(files)));
  try {
    const validator = XsdValidator.fromDoc(document);
    return { validator, dispose: () => [validator, document].forEach((one) => one.dispose()) };
  } catch (error) {
    document.dispose();
    throw failed(`this is not a usable schema: ${describeXmlError(error)}`, { file: file.path });
  } finally {
    xmlCleanupInputProvider();
  }
}
