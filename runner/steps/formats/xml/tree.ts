import {
  ParseOption,
  XmlAttribute,
  XmlCData,
  XmlComment,
  XmlDocument,
  XmlElement,
  XmlLibError,
  XmlText,
  XmlXPath,
  type XmlNode,
} from 'libxml2-wasm';
import { failed, messageOf } from '../../../errors.js';
import { quote } from '../../../values/text.js';
import { writeElement, type Attribute, type Escaper } from './markup.js';

const OPTIONS: ParseOption =
  ParseOption.XML_PARSE_NO_XXE |
  ParseOption.XML_PARSE_NONET |
  ParseOption.XML_PARSE_IGNORE_ENC |
  ParseOption.XML_PARSE_BIG_LINES |
  ParseOption.XML_PARSE_HUGE;
const UNDECLARED_ENTITY = /^Entity '.*' not defined/;
const CHILDREN = XmlXPath.compile('node()');

/** The first thing that libxml2 found wrong, with its line. */
export function describeXmlError(error: unknown): string {
  const detail = error instanceof XmlLibError ? error.details.at(0) : undefined;
  return detail ? `line ${detail.line}: ${detail.message.trim()}` : messageOf(error).trim();
}

/** The caller disposes of the document, which lives outside the JavaScript heap. */
export function parseXml(utf8: Buffer, url?: string): XmlDocument {
  let document;
  try {
    document = XmlDocument.fromBuffer(utf8, { url, encoding: 'utf-8', option: OPTIONS });
  } catch (error) {
    throw failed(`this is not well-formed XML: ${describeXmlError(error)}`);
  }
  const declaresEntities = document.dtd !== null && utf8.includes('<!ENTITY');
  if (
    declaresEntities ||
    document.warnings.some(({ message }) => UNDECLARED_ENTITY.test(message))
  ) {
    document.dispose();
    throw failed('the document has entities from a DTD, and those are never expanded');
  }
  return document;
}

/** Runs `use`, which evaluates or compiles the path, and names the path if it fails. */
export function withXPath<T>(path: string, use: () => T): T {
  try {
    return use();
  } catch (error) {
    throw failed(`the XPath ${quote(path)} cannot be evaluated: ${describeXmlError(error)}`);
  }
}

/** Text as an XPath expression, whatever quotes it has. */
export function xpathLiteral(text: string): string {
  if (!text.includes("'")) return `'${text}'`;
  return `concat('${text.replaceAll("'", `', "'", '`)}')`;
}

export interface TreeStyle {
  escape: Escaper;
  order?: (attributes: Attribute[]) => Attribute[];
  /** Whether to leave out elements that have no attributes and nothing in them. */
  omitsEmpty?: boolean;
}

function qualifiedName({ prefix, name }: XmlElement | XmlAttribute): string {
  return prefix ? `${prefix}:${name}` : name;
}

/** A node as XML that stands alone: it declares the namespaces that it took from its ancestors. */
export function writeNode(
  node: XmlNode,
  style: TreeStyle,
  known: Record<string, string> = {},
): string {
  const { escape, order = (attributes) => attributes } = style;
  if (node instanceof XmlText) return escape.text(node.content);
  if (node instanceof XmlCData) return `<![CDATA[${node.content}]]>`;
  if (node instanceof XmlComment) return `<!--${node.content}-->`;
  if (node instanceof XmlAttribute)
    return `${qualifiedName(node)}="${escape.attribute(node.value)}"`;
  if (!(node instanceof XmlElement)) {
    const target = node.eval('name()') as string;
    return target ? `<?${target} ${node.content}?>` : writeNode(node.doc.root, style);
  }
  const { attrs } = node;
  const used = [node, ...attrs].filter(
    ({ prefix, namespaceUri }) => namespaceUri && prefix !== 'xml',
  );
  const needed = {
    ...Object.fromEntries(used.map(({ prefix, namespaceUri }) => [prefix, namespaceUri])),
    ...node.nsDeclarations,
  };
  const attributes = Object.entries(needed)
    .filter(([prefix, uri]) => known[prefix] !== uri)
    .map(([prefix, uri]): Attribute => [
      prefix ? `xmlns:${prefix}` : 'xmlns',
      escape.attribute(uri),
    ])
    .concat(attrs.map((one) => [qualifiedName(one), escape.attribute(one.value)]));
  const inner = { ...known, ...needed };
  const content = node
    .find(CHILDREN)
    .map((child) => writeNode(child, style, inner))
    .join('');
  if (style.omitsEmpty && content === '' && attributes.length === 0) return '';
  return writeElement(qualifiedName(node), order(attributes), content);
}
