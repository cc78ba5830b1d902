import { posix } from 'node:path';
import { sameName } from '../../../kettle/transformation.js';
import { XmlElement } from '../../../kettle/xml.js';

export type Edit = (element: XmlElement) => XmlElement;

export function withText(text: string): Edit {
  return ({ tag, line }) => new XmlElement(tag, line, [], text);
}

export function withChildren(
  { tag, line }: XmlElement,
  children: readonly XmlElement[],
): XmlElement {
  return new XmlElement(tag, line, children, '');
}

/** A copy in which the first element at a path is edited, and made if it is missing. */
export function editAt(root: XmlElement, path: string, edit: Edit): XmlElement {
  return path === '.'
    ? edit(root)
    : editItems(root, path, 1, (item, index) => (index === 0 ? edit(item) : item));
}

/** A copy in which all elements at a path are edited, of which there are at least `least`. */
export function editItems(
  root: XmlElement,
  path: string,
  least: number,
  edit: (item: XmlElement, index: number) => XmlElement,
): XmlElement {
  const [tag, ...rest] = path.split('/');
  if (rest.length > 0)
    return editAt(root, tag, (inner) => editItems(inner, rest.join('/'), least, edit));
  const missing = Math.max(0, least - root.all(tag).length);
  const added = Array.from({ length: missing }, () => new XmlElement(tag, root.line, [], ''));
  let index = 0;
  const children = [...root.children, ...added].map((one) =>
    sameName(one.tag, tag) ? edit(one, index++) : one,
  );
  return withChildren(root, children);
}

/** A copy with only the first `count` of the elements at a path. */
export function keepItems(root: XmlElement, path: string, count: number): XmlElement {
  const dropped = new Set(root.all(path).slice(count));
  return editAt(root, posix.dirname(path), (parent) =>
    withChildren(
      parent,
      parent.children.filter((child) => !dropped.has(child)),
    ),
  );
}

/** Adds an element at a path, whose children have these texts. */
export function addItem(root: XmlElement, path: string, texts: Record<string, string>): XmlElement {
  const count = root.all(path).length;
  const children = Object.entries(texts).map(
    ([tag, text]) => new XmlElement(tag, root.line, [], text),
  );
  return editItems(root, path, count + 1, (item, index) =>
    index === count ? withChildren(item, children) : item,
  );
}

export function formatXml({ tag, children, content }: XmlElement, indent = ''): string {
  const escaped = content.replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`);
  const inner = children.map((child) => formatXml(child, `${indent}  `)).join('');
  return `${indent}<${tag}>${inner === '' ? escaped : `\n${inner}${indent}`}</${tag}>\n`;
}
