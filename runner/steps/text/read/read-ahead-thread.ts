import { once } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { toFailure } from '../../../errors.js';
import { readChunks } from '../../../files/compression.js';
import { resolveFile } from '../../../files/resolve.js';
import { NumberColumn } from '../../../rows/column.js';
import { adoptValueDefaults } from '../../../values/defaults.js';
import { compileColumnReader, isReadAsNumbers, type ColumnReader } from './columns.js';
import { csvRecords } from './csv-file.js';
import type { ReadAheadNews, ReadAheadWork } from './read-ahead.js';
import type { Cells, Records } from './records.js';

const BATCHES_AHEAD = 8;

const port = parentPort!;
const { format, source, share, fields, options, defaults } = workerData as ReadAheadWork;
const tell = (news: ReadAheadNews, buffers?: ArrayBuffer[]) => port.postMessage(news, buffers);

const told = new Set<string>();
function doubt(cause: string, line?: number): void {
  if (!told.has(cause)) tell({ kind: 'doubt', cause, line });
  told.add(cause);
}

/** A column with a bad cell is left to the step, which knows what to do with the row. */
function readNumbers(read: ColumnReader, bytes: Buffer, cells: Cells): NumberColumn | undefined {
  let isClean = true;
  const column = read(bytes, cells, () => (isClean = false));
  return isClean && column instanceof NumberColumn ? column : undefined;
}

function send({ lines, cells, bytes: shared }: Records, readers: (ColumnReader | undefined)[]) {
  const numbers = readers.map((read, field) => read && readNumbers(read, shared, cells[field]));
  // Later records lie in the same buffer, so these go in a copy.
  const bytes = Buffer.allocUnsafeSlow(shared.length).fill(shared);
  const arrays = [
    ...[bytes, lines.starts, lines.ends, lines.numbers],
    ...cells.flatMap(({ starts, ends }) => [starts, ends]),
    ...numbers.flatMap((column) => (column ? [column.numbers, column.nulls] : [])),
  ];
  const records = { lines: { ...lines, bytes }, bytes, cells, numbers };
  tell({ kind: 'records', records }, [...new Set(arrays.map((one) => one.buffer as ArrayBuffer))]);
}

let ahead = 0;
port.on('message', () => ahead--);
try {
  adoptValueDefaults(defaults);
  const readers = fields.map((one) =>
    isReadAsNumbers(one) ? compileColumnReader(one) : undefined,
  );
  const chunks = readChunks(resolveFile(source.name, options), share);
  for await (const records of csvRecords(format, source, chunks, doubt)) {
    send(records, readers);
    if (++ahead >= BATCHES_AHEAD) await once(port, 'message');
  }
  tell({ kind: 'end' });
} catch (error) {
  tell({ kind: 'end', failure: toFailure(error) });
}
