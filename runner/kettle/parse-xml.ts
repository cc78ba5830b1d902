import fs from 'node:fs/promises';
import type { XMLMetaData } from 'fast-xml-parser';
import { cannotLoad, locate, messageOf, SamovarError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { XMLParser, XMLValidator } from './fast-xml.js';
import { XmlElement } from './xml.js';

/** What fast-xml-parser gives with `preserveOrder`: one key, a tag or `#text`. */
type ParsedNode = Record<string, ParsedNode[] | string> & Record<symbol, XMLMetaData | undefined>;

const METADATA = XMLParser.getMetaDataSymbol() as unknown as symbol;

const parser = new XMLParser({
  preserveOrder: true,
  captureMetaData: true,
  jPath: false,
  trimValues: false,
  parseTagValue: false,
  ignoreDeclaration: true,
  ignorePiTags: true,
  // This is also what turns on numeric references such as &#x2f;, which Spoon writes.
  htmlEntities: true,
  processEntities: { maxTotalExpansions: Infinity, maxExpandedLength: Infinity },
  maxNestedTags: LIMITS.xmlDepth,
});

/** Reads a Kettle file whose root element must be `rootTag`. */
export async function readXmlFile(file: string, rootTag: string): Promise<XmlElement> {
  try {
    const { size } = await fs.stat(file);
    if (size > LIMITS.fileBytes) {
      throw cannotLoad(`the file has ${size} bytes, and the limit is ${LIMITS.fileBytes}`);
    }
    return parseXml(decode(await fs.readFile(file)), rootTag);
  } catch (error) {
    throw locate(error instanceof SamovarError ? error : cannotLoad(causeOf(error)), { file });
  }
}

function causeOf(error: unknown): string {
  if (messageOf(error) === 'Maximum nested tags exceeded') {
    return `its elements are nested past the limit of ${LIMITS.xmlDepth} levels`;
  }
  return (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'no such file' : messageOf(error);
}

function decode(bytes: Buffer): string {
  const declared = /^<\?xml[^>]*encoding=["']([^"']+)/.exec(bytes.toString('latin1', 0, 200));
  return new TextDecoder(declared?.[1] ?? 'utf-8', { fatal: true }).decode(bytes);
}

export function parseXml(source: string, rootTag: string): XmlElement {
  const text = source.replace(/\r\n?/g, '\n');
  const verdict = XMLValidator.validate(text);
  if (verdict !== true) {
    throw cannotLoad(`not well-formed XML: ${verdict.err.msg}`, { line: verdict.err.line });
  }
  if (text.replace(/<!\[CDATA\[.*?\]\]>|<!--.*?-->/gs, '').includes('<!DOCTYPE')) {
    throw cannotLoad('a DOCTYPE is refused, since it can declare entities');
  }
  const [root] = toElements(parser.parse(text) as ParsedNode[], lineCounter(text));
  if (root.tag !== rootTag) {
    throw cannotLoad(`the root element is <${root.tag}>, not <${rootTag}>`, { line: root.line });
  }
  return root;
}

/** Gives the line of each offset, which must come in rising order. */
function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let nextBreak = text.indexOf('\n');
  return (offset) => {
    for (; nextBreak >= 0 && nextBreak < offset; line++) {
      nextBreak = text.indexOf('\n', nextBreak + 1);
    }
    return line;
  };
}

function toElements(nodes: ParsedNode[], lineAt: (offset: number) => number): XmlElement[] {
  const elements = nodes.filter((node) => node['#text'] === undefined);
  return elements.map((node) => {
    const [tag] = Object.keys(node);
    const inner = node[tag] as ParsedNode[];
    const line = lineAt(node[METADATA]?.startIndex ?? 0);
    const children = toElements(inner, lineAt);
    const content =
      children.length > 0 ? '' : inner.map((part) => part['#text'] as string).join('');
    return new XmlElement(tag, line, children, content);
  });
}
