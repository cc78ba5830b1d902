import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { toUtf8 } from '../../../dist/runner/files/utf8-stream.js';
import { RecordReader } from '../../../dist/runner/steps/text/read/record-reader.js';
import { Scanner } from '../../../dist/runner/steps/text/read/scanner.js';
import { findCharset } from '../../../dist/runner/values/charsets.js';

const RUNS = { seed: 20240601, numRuns: 400 };
const CELLS = 3;

const piece = fc.constantFrom('a', ' ', ',', '|', '"', "'", '\\', '\n', '\r', 'é', '杭', '🌲');
const anyText = (maxLength) => fc.string({ unit: piece, maxLength });
const chunkSize = fc.integer({ min: 1, max: 20 });
const dialects = fc.constantFrom(
  { separator: ',', enclosure: '"' },
  { separator: '|,', enclosure: "'" },
  { separator: '杭', enclosure: 'é' },
  { separator: ',', enclosure: '"', escape: '\\' },
);

async function* cut(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield Buffer.from(bytes.subarray(at, at + size));
}

/** Each row as its line number and its cells. With `inTwoPasses`, as TextFileInput reads. */
async function scan(bytes, dialect, size, { encoding = 'UTF-8', inTwoPasses = false } = {}) {
  const chunks = toUtf8(cut(bytes, size), findCharset(encoding), assert.fail);
  const scanner = new Scanner(dialect, CELLS);
  const rows = [];
  for await (const found of new RecordReader(chunks).rest(
    inTwoPasses ? new Scanner(dialect, 0) : scanner,
  )) {
    const { lines, cells, bytes: text } = inTwoPasses ? scanner.split(found.lines) : found;
    for (let row = 0; row < lines.count; row++) {
      const cell = ({ starts, ends }) =>
        starts[row] < 0 ? null : text.toString('utf8', starts[row], ends[row]);
      rows.push([lines.numbers[row], ...cells.map(cell)]);
    }
  }
  return rows;
}

function writeCell(text, { separator, enclosure, escape }) {
  if (![...text].some((one) => `${separator}${enclosure}${escape ?? ''}\r\n`.includes(one)))
    return text;
  const hidden = escape ? text.replaceAll(escape, escape + escape) : text;
  return enclosure + hidden.replaceAll(enclosure, (escape ?? enclosure) + enclosure) + enclosure;
}

test('what is written is read back, however the bytes are cut and encoded', async () => {
  const tables = fc.array(fc.array(anyText(6), { minLength: CELLS, maxLength: CELLS }), {
    maxLength: 6,
  });
  const lineEnds = fc.constantFrom('\n', '\r\n', '\r');
  const encodings = fc.constantFrom('UTF-8', 'GB18030', 'UTF-16');
  const check = async (table, dialect, lineEnd, isEnded, encoding, size, inTwoPasses) => {
    const lines = table.map((row) =>
      row.map((cell) => writeCell(cell, dialect)).join(dialect.separator),
    );
    const bytes = findCharset(encoding).encode(lines.join(lineEnd) + (isEnded ? lineEnd : ''));
    const lineOf = (row) => [...lines.slice(0, row), ''].join(lineEnd).split(/\r\n|\r|\n/).length;
    const expected = table.map((cells, row) => [lineOf(row), ...cells]);
    assert.deepEqual(await scan(bytes, dialect, size, { encoding, inTwoPasses }), expected);
  };
  await fc.assert(
    fc.asyncProperty(
      tables,
      dialects,
      lineEnds,
      fc.boolean(),
      encodings,
      chunkSize,
      fc.boolean(),
      check,
    ),
    RUNS,
  );
});

test('any text gives the same rows and faults, however it is cut', async () => {
  const check = async (text, own, breakableCells, size) => {
    const read = async (bytesAtOnce) => {
      const faults = [];
      const dialect = { ...own, breakableCells, onFault: (...fault) => faults.push(fault) };
      return { rows: await scan(Buffer.from(text), dialect, bytesAtOnce), faults };
    };
    assert.deepEqual(await read(size), await read(1000));
  };
  await fc.assert(
    fc.asyncProperty(anyText(40), dialects, fc.constantFrom(0, 2), chunkSize, check),
    RUNS,
  );
});

test('a line past the limit is refused', async () => {
  async function* endless() {
    yield Buffer.from('a\n"');
    for (;;) yield Buffer.alloc(1 << 24, 'x');
  }
  const [reader, scanner] = [
    new RecordReader(endless()),
    new Scanner({ separator: ',', enclosure: '"' }, 1),
  ];
  await reader.next(scanner);
  await assert.rejects(reader.next(scanner), { message: /passes the limit/, place: { line: 2 } });
});
