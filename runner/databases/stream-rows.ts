import { failed } from '../errors.js';
import { BatchQueue } from '../files/batch-queue.js';
import { BATCH_ROWS, type Batch } from '../rows/batch.js';
import { Wakeup } from '../wakeup.js';
import type { Database } from './database.js';
import type { Statement } from './dialect.js';
import { RowCollector } from './row-collector.js';

const BATCH_BYTES = 4 * 1024 * 1024;
const ROWS_HELD_IN_MEMORY = 50_000;

type Query = Omit<Statement, 'sink'>;
type Consumer = (batch: Batch) => Promise<void> | void;

/** Reads a result of any size. The last batch may be empty, so there is always one. */
export async function streamRows(
  database: Database,
  query: Query,
  consume: Consumer,
): Promise<void> {
  if (!database.isShared) return read(database, query, consume);
  // Later steps need the shared connection to take these rows, so it is freed first.
  const queue = new BatchQueue(ROWS_HELD_IN_MEMORY);
  try {
    await database.inTurn(() =>
      database.attempt(() => read(database, query, (batch) => queue.push(batch))),
    );
    for (let batch = await queue.shift(); batch; batch = await queue.shift()) await consume(batch);
  } finally {
    await queue.close();
  }
}

async function read(database: Database, query: Query, consume: Consumer): Promise<void> {
  const collector = new RowCollector();
  const ready: Batch[] = [];
  // A stop closes the connection, which ends the statement, so no signal is needed here.
  const changed = new Wakeup(new AbortController().signal);
  let isOver = false;
  let isWanted = true;
  const row = (cells: readonly unknown[]) => {
    if (!isWanted) return;
    collector.row(cells);
    if (collector.length < BATCH_ROWS && collector.size < BATCH_BYTES) return;
    if (ready.push(collector.drain()) > 1) database.session.pause();
    changed.notify();
  };
  const running = database.execute({
    ...query,
    sink: {
      columns: (all) => collector.columns(all),
      useReader: (reader) => collector.useReader(reader),
      row,
    },
  });
  const end = () => {
    isOver = true;
    changed.notify();
  };
  running.then(end, end);
  try {
    while (!isOver || ready.length > 0) {
      await changed.until(() => isOver || ready.length > 0);
      const batch = ready.shift();
      if (ready.length === 0) database.session.resume();
      if (batch) await consume(batch);
    }
  } finally {
    isWanted = false;
    if (!isOver && !database.isShared) await database.close();
    database.session.resume();
  }
  await running;
  if (!collector.resultColumns) throw failed('the SQL is not a query: it gives no result set');
  await consume(collector.drain());
}
