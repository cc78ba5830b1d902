import type { Program } from 'acorn';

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
