import type { Element, Node } from '@xmldom/xmldom';
import { failed } from '../../../errors.js';
import { text } from '../helpers/helper.js';
import {
  childrenOf,
  contentOf,
  hasSimpleContent,
  isAttribute,
  isElement,
  markupOf,
} from './nodes.js';

/** An XML or XMLList object, as its methods see it. */
export interface Selection {
  nodes: readonly Node[];
  isPretty: boolean;
  select: (key: string) => Node[];
  /** The script's object for some nodes. */
  wrap: (nodes: readonly Node[]) => unknown;
}

export class Namespace {
  readonly uri: string;
  readonly prefix: string | undefined;

  /** Takes a URI, or a prefix and a URI. */
  constructor(...args: unknown[]) {
    this.uri = text(args.at(-1) ?? '');
    this.prefix = args.length > 1 ? text(args[0]) : undefined;
  }

  toString(): string {
    return this.uri;
  }
}

function only({ nodes }: Selection): Node {
  if (nodes.length === 1) return nodes[0];
  throw failed(`the method works on one XML node, not on a list of ${nodes.length}`);
}

function nameOf({ localName, namespaceURI }: Node) {
  const uri = namespaceURI ?? '';
  return localName
    ? { localName, uri, toString: () => (uri ? `${uri}::${localName}` : localName) }
    : null;
}

function parentOf(node: Node): Node | null {
  return isAttribute(node)
    ? (node as Node & { ownerElement: Element }).ownerElement
    : node.parentNode;
}

type Method = (xml: Selection, ...args: unknown[]) => unknown;

export const READING_METHODS: Readonly<Record<string, Method>> = {
  length: ({ nodes }) => nodes.length,
  toString: ({ nodes, isPretty }: Selection) => contentOf(nodes, isPretty),
  toXMLString: ({ nodes, isPretty }) => markupOf(nodes, isPretty),
  valueOf: ({ nodes, wrap }: Selection) => wrap(nodes),
  copy: ({ nodes, wrap }) => wrap(nodes.map((node) => node.cloneNode(true))),
  text: ({ select, wrap }) => wrap(select('*').filter((node) => !isElement(node))),
  children: ({ select, wrap }) => wrap(select('*')),
  child({ nodes, select, wrap }, name) {
    if (!/^\d+$/.test(text(name))) return wrap(select(text(name)));
    return wrap(nodes.flatMap((node) => childrenOf(node).at(Number(name)) ?? []));
  },
  elements: ({ select, wrap }, name = '*') => wrap(select(text(name)).filter(isElement)),
  descendants: ({ select, wrap }, name = '*') => wrap(select(`..${text(name)}`)),
  attribute: ({ select, wrap }, name) => wrap(select(`@${text(name)}`)),
  attributes: ({ select, wrap }) => wrap(select('@*')),
  parent({ nodes, wrap }) {
    const [parent, ...others] = new Set(nodes.map(parentOf));
    return parent && others.length === 0 ? wrap([parent]) : undefined;
  },
  childIndex(xml) {
    const { parentNode } = only(xml);
    return parentNode ? childrenOf(parentNode).indexOf(only(xml)) : -1;
  },
  name: (xml) => nameOf(only(xml)),
  localName: (xml) => only(xml).localName,
  namespace(xml, prefix) {
    const node = only(xml);
    if (prefix === undefined) return new Namespace(node.prefix ?? '', node.namespaceURI);
    const uri = node.lookupNamespaceURI(text(prefix));
    return uri === null ? undefined : new Namespace(prefix, uri);
  },
  nodeKind(xml) {
    if (isElement(only(xml))) return 'element';
    return isAttribute(only(xml)) ? 'attribute' : 'text';
  },
  hasOwnProperty: ({ select }: Selection, name: unknown) => select(text(name)).length > 0,
  hasSimpleContent: ({ nodes }) => hasSimpleContent(nodes),
  hasComplexContent: ({ nodes }) => !hasSimpleContent(nodes),
};
