import { XmlElement, XmlXPath, type XmlNode } from 'libxml2-wasm';
import { withXPath } from './tree.js';

export type Selection = XmlNode[] | string | number | boolean;
export type Select = (node: XmlNode) => Selection;

const HAS_PREFIX = /[\w-]:[^:]/;
const PLAIN_STEP = /(?<=^|\/)[\p{L}_][\p{L}\p{N}_.-]*(?=$|[/[])/gu;

/** Makes the names of a path match elements in any default namespace. */
export function inDefaultNamespace(path: string): string {
  return path.replace(/'[^']*'|"[^"]*"|[^'"]+/g, (part) =>
    /^['"]/.test(part) ? part : part.replace(PLAIN_STEP, "*[name()='$&']"),
  );
}

/** A prefix means what it means at the node, or else at the document's root. */
export function evaluateXPath(path: string, node: XmlNode): Selection {
  const own = node instanceof XmlElement ? node.namespaces : {};
  return withXPath(path, () => node.eval(path, { ...node.doc.root.namespaces, ...own }));
}

export function compileXPath(path: string): Select {
  const compiled = withXPath(path, () => XmlXPath.compile(path));
  if (HAS_PREFIX.test(path)) return (node) => evaluateXPath(path, node);
  return (node) => withXPath(path, () => node.eval(compiled));
}

/** XPath's `string()`. */
export function textOfSelection(selection: Selection): string {
  return Array.isArray(selection) ? (selection.at(0)?.content ?? '') : String(selection);
}
