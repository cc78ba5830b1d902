import { parse, tokenizer, type Options } from 'acorn';
import { failed, messageOf, unsupported } from '../../errors.js';
import { meaningEdits, namesXml, operatorEdit } from './e4x/syntax.js';
import { applyEdits, placeIn, type ParsedScript, type Script, type TextEdit } from './script.js';

/** The global that gives what Rhino's `for each` loops over. */
export const VALUES_OF = '__valuesOf';

const OPTIONS: Options = { ecmaVersion: 2020, allowReserved: true, locations: true };

export function parseScript(script: Script): ParsedScript {
  const { hasOperators, ...parsed } = parseWithOperators(script);
  if (!hasOperators && !(parsed.text.includes('XML') && namesXml(parsed))) return parsed;
  const text = applyEdits(parsed.text, meaningEdits(parsed));
  return { name: script.name, text, tree: parse(text, OPTIONS) };
}

/** Rewrites each E4X operator where the parser stops at it, which is never in a string or a comment. */
function parseWithOperators({ name, text }: Script): ParsedScript & { hasOperators: boolean } {
  let standard = text;
  for (let hasOperators = false; ; hasOperators = true) {
    try {
      if (/\bfor\s+each\b/.test(standard)) standard = applyEdits(standard, forEachEdits(standard));
      return { name, text: standard, tree: parse(standard, OPTIONS), hasOperators };
    } catch (error) {
      const { pos = 0, loc } = error as { pos?: number; loc?: { line: number } };
      const edit = operatorEdit(standard, pos);
      if (!edit) throw syntaxError(placeIn(name, loc?.line), error, unbuiltSyntaxAt(standard, pos));
      standard = applyEdits(standard, [edit]);
    }
  }
}

function syntaxError(place: string, error: unknown, unbuilt?: string): Error {
  if (unbuilt) return unsupported(`${place}: ${unbuilt} is not supported`);
  return failed(`${place}: ${messageOf(error).replace(/ \(\d+:\d+\)$/, '')}`);
}

function unbuiltSyntaxAt(text: string, position: number): string | undefined {
  const [before, rest] = [text.slice(0, position), text.slice(position)];
  if (/^<[\w?!>]/.test(rest)) return 'an XML literal';
  if (/^(@|::)/.test(rest)) return 'this E4X operator';
  const isGuard = rest.startsWith('if') && /catch\s*\(\s*\w+\s+$/.test(before);
  return isGuard ? 'a conditional catch clause' : undefined;
}

/** Turns `for each (x in y)` into `for (x of valuesOf(y))`. */
function forEachEdits(text: string): TextEdit[] {
  const edits: TextEdit[] = [];
  const loops: { depth: number; sawIn: boolean }[] = [];
  let depth = 0;
  let previous = '';
  for (const { start, end } of tokenizer(text, OPTIONS)) {
    const word = text.slice(start, end);
    const loop = loops.at(-1);
    if (word === 'each' && previous === 'for') {
      edits.push({ start, end, text: '' });
      loops.push({ depth: depth + 1, sawIn: false });
    } else if (word === 'in' && loop?.depth === depth && !loop.sawIn) {
      edits.push({ start, end, text: `of ${VALUES_OF}(` });
      loop.sawIn = true;
    } else if (word === ')' && loop?.depth === depth) {
      edits.push({ start, end, text: '))' });
      loops.pop();
    }
    if (word === '(') depth++;
    if (word === ')') depth--;
    previous = word;
  }
  return edits;
}
