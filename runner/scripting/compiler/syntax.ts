import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/java';
import { failed, unsupported, type SamovarError } from '../../errors.js';
import { quote } from '../../values/text.js';

/** A node of Java's syntax tree, with no comments, brackets or commas. */
export interface Node {
  readonly kind: string;
  readonly text: string;
  readonly children: readonly Node[];
  /** For messages: the source's name and the line. */
  readonly place: string;
}

export interface Source {
  /** Such as `class "Processor"`. */
  name: string;
  text: string;
}

export interface ParsedSource {
  root: Node;
  /** As written, such as `java.util.*`. */
  imports: string[];
  staticImports: string[];
}

const NOISE = new Set(['LineComment', 'BlockComment', '(', ')', '{', '}', '[', ']', ',', '.']);
const NOT_CODE = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/.source;
const inCode = ({ source }: RegExp) => new RegExp(`${NOT_CODE}|${source}`, 'g');
const IMPORTS = inCode(/\bimport\s+(static\s+)?([\w.*]+)\s*;/);
const NESTED_GENERICS = inCode(/(\b[A-Z]\w*\s*<[\w\s.,?[\]]*<[\w\s.,?[\]<>]*>>)/);

export const childOf = (node: Node, kind: string) => node.children.find((one) => one.kind === kind);
export const childrenOf = (node: Node | undefined, kind: string) =>
  node?.children.filter((one) => one.kind === kind) ?? [];
export const lastOf = (node: Node): Node => node.children[node.children.length - 1];
export const nameOf = (node: Node): string => childOf(node, 'Definition')?.text ?? '';

export function descendantsOf(node: Node): Node[] {
  return [node, ...node.children.flatMap(descendantsOf)];
}

export function refusal(node: Node, what: string): SamovarError {
  return unsupported(`${node.place}: ${what} is not supported`);
}

export function refusalOfSyntax(node: Node): SamovarError {
  return refusal(node, `this kind of Java (${node.kind.replace(/\B[A-Z]/g, ' $&').toLowerCase()})`);
}

/** For what Kettle would not compile either. */
export function mistake(node: Node, cause: string): SamovarError {
  return failed(`${node.place}: ${cause}`);
}

/** Both kinds of source may start with imports. */
export function parseJava({ name, text }: Source, top: 'ClassContent' | 'Program'): ParsedSource {
  const [imports, staticImports]: string[][] = [[], []];
  const body = text.replace(IMPORTS, (whole, isStatic?: string, path?: string) => {
    if (path === undefined) return whole;
    (isStatic ? staticImports : imports).push(path);
    return whole.replace(/\S/g, ' ');
  });
  // The grammar takes the end of `List<List<T>>` for a shift.
  const spaced = body.replace(
    NESTED_GENERICS,
    (whole, type?: string) => type?.replaceAll('>', '> ') ?? whole,
  );
  return { root: parseBody(name, spaced, top), imports, staticImports };
}

function parseBody(name: string, text: string, top: string): Node {
  const breaks = Array.from(text.matchAll(/\n/g), (match) => match.index);
  const placeAt = (from: number) => `${name}, line ${breaks.findLastIndex((at) => at < from) + 2}`;
  let corrected = text;

  function convert(node: SyntaxNode): Node {
    if (node.type.isError) {
      const rest = text.slice(node.from).trim().split('\n')[0];
      throw failed(
        `${placeAt(node.from)}: syntax error ${rest ? `at ${quote(rest)}` : 'at the end'}`,
      );
    }
    // The grammar takes `(Total) - 1` for a cast, which in Java only a primitive type can be here.
    const sum =
      node.name === 'CastExpression' &&
      /^\((\s*[A-Z][\w.]*\s*)\)(?=\s*[+-])/.exec(text.slice(node.from, node.to));
    if (sum)
      corrected = `${corrected.slice(0, node.from)} ${sum[1]} ${corrected.slice(node.from + sum[0].length)}`;
    const children: Node[] = [];
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (!NOISE.has(child.name)) children.push(convert(child));
    }
    return {
      kind: node.name,
      text: text.slice(node.from, node.to),
      children,
      place: placeAt(node.from),
    };
  }

  const root = convert(parser.configure({ top }).parse(text).topNode);
  return corrected === text ? root : parseBody(name, corrected, top);
}
