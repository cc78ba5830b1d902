import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { XmlDocument, XmlElement } from 'libxml2-wasm';
import { runProgram } from '../../../clients/program.js';
import { readAll } from '../../../clients/read-all.js';
import { failed } from '../../../errors.js';
import { findCharset } from '../../../values/charsets.js';
import { parseXml } from './tree.js';

const NAMESPACES = { xsl: 'http://www.w3.org/1999/XSL/Transform' };
const XSLTPROC = ['xsltproc', '--nonet', '--novalid', '--nowrite', '--nomkdir'];
/** Text is already decoded, so an encoding that it declares no longer holds. */
const DECLARATION = /^\ufeff?<\?xml\s[^>]*\?>/;

export type OutputProperties = Record<string, string>;

export async function requireXsltproc(signal: AbortSignal): Promise<void> {
  await runProgram([...XSLTPROC, '--version'], { cwd: process.cwd(), signal }, (stdout) => {
    stdout.resume();
  });
}

/** An XSLT 1.0 stylesheet, which libxslt's `xsltproc` applies. */
export class Stylesheet {
  readonly #file: string;
  readonly #output: OutputProperties;

  private constructor(file: string, output: OutputProperties) {
    this.#file = file;
    this.#output = output;
  }

  /** `overrides` go over the stylesheet's own `xsl:output`. Its files stay in `folder`. */
  static async create(text: string, overrides: OutputProperties, folder: string) {
    const document = parseXml(undeclaredBytes(text));
    try {
      const root = stylesheetRoot(document);
      const output = { encoding: 'UTF-8', ...declaredOutput(root), ...overrides };
      const element = root.addElement('output', root.prefix || undefined);
      for (const [name, value] of Object.entries(output)) element.setAttr(name, value);
      // Kettle gives a stylesheet no address, so what it includes is found from the working folder.
      root.setAttr('base', pathToFileURL(`${process.cwd()}/`).href, 'xml');
      const file = path.join(folder, `${randomUUID()}.xsl`);
      await fs.writeFile(file, document.toString({ format: false }));
      return new Stylesheet(file, output);
    } finally {
      document.dispose();
    }
  }

  /** Each parameter is a name and an XPath expression. Calls must not overlap. */
  async apply(xml: string, parameters: [string, string][], signal: AbortSignal): Promise<string> {
    const bytes = undeclaredBytes(xml);
    // xsltproc would expand the entities that this refuses.
    parseXml(bytes).dispose();
    const input = `${this.#file}.xml`;
    await fs.writeFile(input, bytes);
    const words = parameters.flatMap((parameter) => ['--param', ...parameter]);
    const { status, output } = await runProgram(
      [...XSLTPROC, ...words, this.#file, input],
      { cwd: process.cwd(), signal },
      (stdout, stderr) => Promise.all([stdout, stderr].map((one) => readAll(one, 'the result'))),
    );
    const [result, complaints] = output;
    if (status !== 0) {
      const cause = complaints.toString().replaceAll(`file ${this.#file} `, '');
      throw failed(`the stylesheet failed: ${cause.trim().split('\n').slice(0, 3).join('; ')}`);
    }
    return this.#asJavaWrites(findCharset(this.#output.encoding).decode(result));
  }

  /** libxslt ends the declaration and the document with a line break, even if it does not indent. */
  #asJavaWrites(result: string): string {
    const { method = 'xml', indent } = this.#output;
    if (method !== 'xml' || indent === 'yes') return result;
    return result.replace(/^(<\?xml [^>]*\?>)\n/, '$1').replace(/\n$/, '');
  }
}

function undeclaredBytes(text: string): Buffer {
  return Buffer.from(text.replace(DECLARATION, ''));
}

function stylesheetRoot({ root }: XmlDocument): XmlElement {
  if (root.namespaceUri !== NAMESPACES.xsl) {
    throw failed(`the root of a stylesheet must be xsl:stylesheet, and is ${root.name}`);
  }
  const version = root.attr('version')?.value;
  // libxslt would pass over the instructions of a later version in silence.
  if (Number(version) >= 2) throw failed(`XSLT ${version} is not supported, only 1.0`);
  return root;
}

function declaredOutput(root: XmlElement): OutputProperties {
  const outputs = root.find('xsl:output', NAMESPACES) as XmlElement[];
  const attributes = outputs.flatMap((output) => output.attrs).filter(({ prefix }) => !prefix);
  return Object.fromEntries(attributes.map(({ name, value }) => [name, value]));
}
