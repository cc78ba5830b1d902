import { unsupported } from '../errors.js';
import type { Variables } from './variables.js';
import { parseInteger, type XmlElement } from './xml.js';

/** A path such as `file/name`, or several for the forms of different Kettle versions. */
export type TagPath = string | readonly string[];

export interface TagNote {
  path: string;
  use: 'read' | 'refused' | 'no effect';
  /** The values that are refused, where others are not. */
  when?: string;
}

/** One setting of a step or job entry: the tags that it covers, and how to read them. */
export interface Setting<T> {
  readonly tags: readonly TagNote[];
  read(element: XmlElement, variables: Variables): T;
}

export type Shape = Record<string, Setting<unknown>>;
export type Settings<S extends Shape> = { [K in keyof S]: ReturnType<S[K]['read']> };

const alternatives = (path: TagPath): readonly string[] =>
  typeof path === 'string' ? [path] : path;

function notes(path: TagPath, use: TagNote['use'], when?: string): TagNote[] {
  return alternatives(path).map((one) => ({ path: one, use, when }));
}

function firstWithContent(element: XmlElement, path: TagPath): XmlElement | undefined {
  const found = alternatives(path).map((one) => element.find(one));
  return found.find((one) => one !== undefined && one.content !== '');
}

/** A setting that `parse` makes from the tag's text, which is empty if the tag is missing. */
export function parsed<T>(
  path: TagPath,
  parse: (text: string, variables: Variables) => T,
): Setting<T> {
  return {
    tags: notes(path, 'read'),
    read: (element, variables) => parse(firstWithContent(element, path)?.content ?? '', variables),
  };
}

/** Text as written. Kettle does not tell an empty tag from a missing one. */
export function text(path: TagPath, fallback = ''): Setting<string> {
  return parsed(path, (value) => value || fallback);
}

/** Text in which Kettle expands variables. */
export function expanded(path: TagPath, fallback = ''): Setting<string> {
  return parsed(path, (value, variables) => variables.expand(value || fallback));
}

export function flag(path: TagPath, fallback = false): Setting<boolean> {
  return parsed(path, (value) => (value === '' ? fallback : value.toUpperCase() === 'Y'));
}

export function integer(path: TagPath, fallback: number): Setting<number> {
  return parsed(path, (value) => parseInteger(value, fallback));
}

export function expandedInteger(path: TagPath, fallback: number): Setting<number> {
  return parsed(path, (value, variables) => parseInteger(variables.expand(value), fallback));
}

/** One of a list of codes, or the value that a table gives for it. Any other code is refused. */
export function choice<const T>(
  path: TagPath,
  options: readonly (T & string)[] | Readonly<Record<string, T>>,
  fallback: NoInfer<T>,
): Setting<T> {
  const pairs = Array.isArray(options)
    ? (options as readonly (T & string)[]).map((code) => [code, code] as const)
    : Object.entries(options as Readonly<Record<string, T>>);
  const byCode = new Map<string, T>(pairs.map(([code, value]) => [code.toLowerCase(), value]));
  return {
    tags: notes(path, 'read'),
    read(element) {
      const found = firstWithContent(element, path);
      if (!found) return fallback;
      const code = found.content.trim().toLowerCase();
      if (!byCode.has(code)) throw refusal(found);
      return byCode.get(code) as T;
    },
  };
}

/** Several settings read as one object, from the same element. */
export function group<S extends Shape>(shape: S): Setting<Settings<S>> {
  return {
    tags: Object.values(shape).flatMap((setting) => setting.tags),
    read(element, variables) {
      const values = Object.entries(shape).map(([key, one]) => [key, one.read(element, variables)]);
      return Object.fromEntries(values) as Settings<S>;
    },
  };
}

/** One item for each element at the path. Inside an item, the path `.` is the element itself. */
export function list<T>(path: TagPath, item: Setting<T>): Setting<T[]> {
  const nested = (parent: string, note: TagNote): TagNote => ({
    ...note,
    path: note.path === '.' ? parent : `${parent}/${note.path}`,
  });
  return {
    tags: alternatives(path).flatMap((parent) => item.tags.map((note) => nested(parent, note))),
    read(element, variables) {
      const forms = alternatives(path).map((one) => element.all(one));
      const items = forms.find((form) => form.length > 0) ?? [];
      return items.map((one) => item.read(one, variables));
    },
  };
}

/** A setting worked out from another, such as a `group`. */
export function derived<T, U>(
  setting: Setting<T>,
  derive: (value: T, variables: Variables) => U,
): Setting<U> {
  return {
    tags: setting.tags,
    read: (element, variables) => derive(setting.read(element, variables), variables),
  };
}

/** A whole element with all below it, for shapes that nest freely. */
export function subtree<T>(
  path: string,
  read: (element: XmlElement | undefined, variables: Variables) => T,
): Setting<T> {
  return {
    tags: notes(path, 'read'),
    read: (element, variables) => read(element.find(path), variables),
  };
}

const UNSET = ['', 'n', 'false', 'none', '0', '-1'];

/** Whether an element, or any below it, holds more than Spoon writes for "off". */
export function isSet(element: XmlElement): boolean {
  return !UNSET.includes(element.content.trim().toLowerCase()) || element.children.some(isSet);
}

/** A setting that is not built: loading fails if it is set, or if it is one of `values`. */
export function refused(path: TagPath, values?: readonly string[]): Setting<undefined> {
  const codes = values?.map((value) => value.toLowerCase());
  const isRefused = (one: XmlElement) => codes?.includes(one.content.toLowerCase()) ?? isSet(one);
  return {
    tags: notes(path, 'refused', values?.join(', ')),
    read(element) {
      const found = alternatives(path).flatMap((one) => element.all(one));
      const offender = found.find(isRefused);
      if (offender) throw refusal(offender);
      return undefined;
    },
  };
}

/** Tags that cannot change the result: Spoon's own, Java's tuning, and those Kettle never uses. */
export function noEffect(...paths: string[]): Setting<undefined> {
  return { tags: notes(paths, 'no effect'), read: () => undefined };
}

function refusal({ tag, content, line }: XmlElement): Error {
  const value = content === '' ? '' : ` with the value "${content}"`;
  return unsupported(`the setting <${tag}>${value} is not supported`, { line });
}

/** The elements that are set although no note covers them, by path. */
export function unknownTags(element: XmlElement, known: readonly string[]): Map<string, number> {
  const covered = new Set(known.map((path) => path.toLowerCase()));
  const lines = new Map<string, number>();
  const visit = (child: XmlElement, path: string): void => {
    if (covered.has(path.toLowerCase())) return;
    if (child.children.length === 0 && isSet(child)) lines.set(path, child.line);
    for (const inner of child.children) visit(inner, `${path}/${inner.tag}`);
  };
  for (const child of element.children) visit(child, child.tag);
  return lines;
}
