import { parseLines } from 'dot-properties';

/** The pairs of a Java properties file, in order. */
export function parseProperties(text: string): [string, string][] {
  return parseLines(text)
    .filter((line) => Array.isArray(line))
    .map(([key, value]) => [key, value]);
}
