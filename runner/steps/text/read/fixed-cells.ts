import { failed } from '../../../errors.js';
import { findCharset } from '../../../values/charsets.js';
import type { InputSettings } from './input-settings.js';
import { CellTable, type Lines, type Records } from './records.js';

type Width = (character: string) => number;

/** Cuts lines at the fields' positions, which count characters or the encoding's bytes. */
export function compileFixedSplitter(settings: InputSettings): (lines: Lines) => Records {
  const spans = settings.fields.map(({ position, field: { name, length } }) => {
    if (position < 0 || length < 0) throw failed('it has no position or length', { field: name });
    return { from: position, to: position + length };
  });
  const widthOf = compileWidth(settings);
  const isAsciiNarrow = widthOf('a') === 1;
  return (lines) => {
    const { bytes, count } = lines;
    const table = new CellTable(spans.length, count);
    for (let row = 0; row < count; row++) {
      const [start, end] = [lines.starts[row], lines.ends[row]];
      const isPlain = isAsciiNarrow && isAscii(bytes, start, end);
      const offsets = isPlain ? undefined : offsetsIn(bytes.toString('utf8', start, end), widthOf);
      const locate = (position: number) =>
        Math.min(end, start + (offsets ? (offsets[position] ?? Infinity) : position));
      spans.forEach(({ from, to }, cell) => {
        table.starts[cell * count + row] = locate(from);
        table.ends[cell * count + row] = locate(to);
      });
    }
    return { lines, bytes, cells: table.toCells() };
  };
}

function compileWidth({ countsBytes, encoding }: InputSettings): Width {
  if (!countsBytes || encoding === '') return (character) => character.length;
  const { encode } = findCharset(encoding);
  const known = new Map<string, number>();
  return (character) => {
    // The difference leaves out any byte order mark.
    const width = known.get(character) ?? encode(`a${character}`).length - encode('a').length;
    known.set(character, width);
    return width;
  };
}

function isAscii(bytes: Buffer, start: number, end: number): boolean {
  let all = 0;
  for (let at = start; at < end; at++) all |= bytes[at];
  return all < 128;
}

/** The UTF-8 offset of each position. One inside a character moves to the character's end. */
function offsetsIn(line: string, widthOf: Width): number[] {
  const offsets = [0];
  let offset = 0;
  for (const character of line) {
    offset += Buffer.byteLength(character);
    for (let width = widthOf(character); width > 0; width--) offsets.push(offset);
  }
  return offsets;
}
