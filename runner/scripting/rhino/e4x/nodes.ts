import { createRequire } from 'node:module';
import type * as XmlDom from '@xmldom/xmldom';
import type { Element, Node } from '@xmldom/xmldom';
import { failed, messageOf } from '../../../errors.js';

const require = createRequire(import.meta.url);
/** Scripts cannot wait for an import. */
const xmlDom = () => require('@xmldom/xmldom') as typeof XmlDom;

export const isElement = (node: Node): node is Element => node.nodeType === node.ELEMENT_NODE;
export const isAttribute = (node: Node) => node.nodeType === node.ATTRIBUTE_NODE;
export const childrenOf = (node: Node): Node[] => (isElement(node) ? [...node.childNodes] : []);

function attributesOf(node: Node): Node[] {
  const all = isElement(node) ? [...node.attributes] : [];
  return all.filter(({ name }) => !/^xmlns(:|$)/.test(name));
}

/** E4X's default settings: texts are trimmed, and blanks, comments and instructions are dropped. */
function tidy(parent: Node): void {
  for (const node of childrenOf(parent)) {
    const isText = node.nodeType === node.TEXT_NODE || node.nodeType === node.CDATA_SECTION_NODE;
    const text = isText ? node.nodeValue?.trim() : undefined;
    if (isElement(node)) tidy(node);
    else if (text) parent.replaceChild(node.ownerDocument!.createTextNode(text), node);
    else parent.removeChild(node);
  }
}

/** The top-level nodes of a text. */
export function parseNodes(text: string, defaultNamespace: string): Node[] {
  const content = text.replace(/^\s*<\?xml\s[^>]*\?>/, '');
  const { DOMParser, onErrorStopParsing } = xmlDom();
  const parser = new DOMParser({
    onError: onErrorStopParsing,
    xmlns: defaultNamespace ? { '': defaultNamespace } : {},
  });
  try {
    const holder = parser.parseFromString(
      `<holder>${content}</holder>`,
      'text/xml',
    ).documentElement!;
    tidy(holder);
    return childrenOf(holder).map((node) => holder.removeChild(node));
  } catch (error) {
    throw failed(`the text is not well-formed XML: ${messageOf(error)}`);
  }
}

const withDescendants = (node: Node): Node[] => [
  node,
  ...childrenOf(node).flatMap(withDescendants),
];

/** What a key such as `item`, `@id`, `..{uri}item` or `*` selects from the nodes. */
export function select(nodes: readonly Node[], key: string, defaultNamespace: string): Node[] {
  const [, deep, at, space, name] = /^(\.\.)?(@)?(?:\{([^]*)\})?([^]*)$/.exec(key) as (
    string | undefined
  )[];
  const uri = space ?? (name === '*' ? '*' : at ? '' : defaultNamespace);
  const below = deep ? (node: Node) => withDescendants(node).slice(1) : childrenOf;
  const candidates = at
    ? (deep ? nodes.flatMap(withDescendants) : nodes).flatMap(attributesOf)
    : nodes.flatMap(below);
  return candidates.filter(
    (node) =>
      (name === '*' || node.localName === name) &&
      (uri === '*' || (node.namespaceURI ?? '') === uri),
  );
}

export function hasSimpleContent(nodes: readonly Node[]): boolean {
  return !(nodes.length === 1 ? childrenOf(nodes[0]) : nodes).some(isElement);
}

function indent(node: Node, margin: string): Node {
  if (hasSimpleContent([node])) return node;
  const lineBreak = (width: string) => node.ownerDocument!.createTextNode(`\n${width}`);
  for (const child of childrenOf(node)) {
    node.insertBefore(lineBreak(`${margin}  `), indent(child, `${margin}  `));
  }
  node.appendChild(lineBreak(margin));
  return node;
}

export function markupOf(nodes: readonly Node[], isPretty: boolean): string {
  const serializer = new (xmlDom().XMLSerializer)();
  const serialize = (node: Node) => {
    if (isAttribute(node))
      return serializer.serializeToString(node.ownerDocument!.createTextNode(node.nodeValue ?? ''));
    return serializer.serializeToString(isPretty ? indent(node.cloneNode(true), '') : node);
  };
  return nodes.map(serialize).join(isPretty ? '\n' : '');
}

export function contentOf(nodes: readonly Node[], isPretty: boolean): string {
  if (!hasSimpleContent(nodes)) return markupOf(nodes, isPretty);
  return nodes.map((node) => (isAttribute(node) ? node.nodeValue : node.textContent)).join('');
}
