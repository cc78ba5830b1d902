import { failed } from '../errors.js';

const COMMENTS = String.raw`--[^\r\n]*|/\*[^]*?(?:\*/|$)`;

/** Quoted text, to the end of the script if it is never closed. */
export function quotedPattern(mark: string, backslashEscapes: boolean): string {
  const plain = String.raw`[^${mark}\\]*`;
  return backslashEscapes
    ? String.raw`${mark}${plain}(?:\\[^]?${plain})*${mark}?`
    : `${mark}[^${mark}]*${mark}?`;
}

/** Finds `marks`, and whatever can hide one: comments, and the given patterns. */
export function lexer(marks: string, ...hiding: string[]): RegExp {
  return new RegExp([...hiding, COMMENTS, marks].join('|'), 'g');
}

const scriptLexer = (escapes: boolean) =>
  lexer(';', quotedPattern("'", escapes), quotedPattern('"', escapes));
const ESCAPING = scriptLexer(true);
const PLAIN = scriptLexer(false);

/** The pieces of `sql` between the marks that are in no comment or quotes. */
export function splitAt(mark: string, sql: string, tokens: RegExp): string[] {
  const pieces = [];
  let start = 0;
  for (const token of sql.matchAll(tokens)) {
    if (token[0] !== mark) continue;
    pieces.push(sql.slice(start, token.index));
    start = token.index + mark.length;
  }
  return [...pieces, sql.slice(start)];
}

/** A script's statements as Kettle sends them: with no comments, though with optimiser hints. */
export function statementsOf(script: string, backslashEscapes: boolean, whole = false): string[] {
  const tokens = backslashEscapes ? ESCAPING : PLAIN;
  const withoutComment = (token: string) => (/^(--|\/\*(?!\+))/.test(token) ? '' : token);
  return (whole ? [script] : splitAt(';', script, tokens))
    .map((statement) => statement.replace(tokens, withoutComment).trim())
    .filter((statement) => statement !== '');
}

/** Puts a text in place of each `?`. */
export function fillMarks(sql: string, tokens: RegExp, texts: readonly string[]): string {
  const pieces = splitAt('?', sql, tokens);
  requireParameterCount(pieces.length - 1, texts.length);
  return pieces.reduce((filled, piece, index) => filled + texts[index - 1] + piece);
}

export function requireParameterCount(marks: number, values: number): void {
  if (marks !== values) throw failed(`the SQL has ${marks} question marks for ${values} values`);
}

/** Kettle's SQL string: quotes doubled, and line breaks as backslash escapes. */
export function quoteWithEscapes(text: string): string {
  const escaped = text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('\r', '\\r');
  return quotePlainly(escaped);
}

export function quotePlainly(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}
