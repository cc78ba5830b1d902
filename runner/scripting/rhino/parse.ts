import { parse, tokenizer, type Options, type Program } from 'acorn';
import { failed, messageOf, unsupported } from '../../errors.js';

export interface Script {
  name: string;
  text: string;
}

/** `text` is standard JavaScript, with every statement on its original line. */
export interface ParsedScript extends Script {
  tree: Program;
}

export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** The global that gives what Rhino's `for each` loops over. */
export const VALUES_OF = '__valuesOf';

const OPTIONS: Options = { ecmaVersion: 2020, allowReserved: true, locations: true };
const RHINO_ONLY_SYNTAX = /^(<[\w?!>]|@|::)/;

export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

export function placeIn(script: string, line: number | undefined): string {
  return line === undefined ? `script "${script}"` : `script "${script}", line ${line}`;
}

export function parseScript({ name, text }: Script): ParsedScript {
  let standard = text;
  try {
    if (/\bfor\s+each\b/.test(text)) standard = applyEdits(text, forEachEdits(text));
    return { name, text: standard, tree: parse(standard, OPTIONS) };
  } catch (error) {
    const { pos = 0, loc } = error as { pos?: number; loc?: { line: number } };
    const place = placeIn(name, loc?.line);
    if (isRhinoOnly(standard, pos)) {
      throw unsupported(`${place}: E4X and conditional catch clauses are not supported`);
    }
    throw failed(`${place}: ${messageOf(error).replace(/ \(\d+:\d+\)$/, '')}`);
  }
}

function isRhinoOnly(text: string, position: number): boolean {
  const rest = text.slice(position);
  if (text[position - 1] === '.' && /^[.(*]/.test(rest)) return true;
  if (rest.startsWith('if')) return /catch\s*\(\s*\w+\s+$/.test(text.slice(0, position));
  return RHINO_ONLY_SYNTAX.test(rest);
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
