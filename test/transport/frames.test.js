import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { FrameReader } from '../../dist/runner/transport/frame-reader.js';
import { FrameWriter } from '../../dist/runner/transport/frame-writer.js';
import { FRAME_BYTES, WINDOW_FRAMES } from '../../dist/runner/transport/window.js';
import { batchOf, readAll, writeAll } from './support.js';

const SEEDED = { seed: 1, numRuns: 200 };
const never = () => new AbortController().signal;

const anyCell = fc.oneof(
  { weight: 300, arbitrary: fc.option(fc.string()) },
  { weight: 1, arbitrary: fc.constant('x'.repeat(2 * FRAME_BYTES)) },
);
const anyBatches = fc.array(fc.array(anyCell, { maxLength: 5 }), { minLength: 1, maxLength: 8 });

async function framesOf(batches) {
  const frames = [];
  await writeAll(new FrameWriter(Infinity, (_, bytes) => frames.push(bytes), never()), batches);
  return frames;
}

function readFrames(frames) {
  const reader = new FrameReader(() => {}, never());
  for (const frame of frames) reader.accept(frame);
  return readAll(reader);
}

/** A rowset on a network that delays and repeats frames, and also drops and reorders credits. */
async function crossUnreliably(batches, capacity, dice) {
  const roll = (sides) => dice.next().value % sides;
  const frames = [];
  const credits = [0];
  const writer = new FrameWriter(capacity, (_, bytes) => frames.push(bytes), never());
  const reader = new FrameReader((count) => credits.push(count), never());
  let delivered = 0;
  const events = [
    () => delivered < frames.length && reader.accept(frames[delivered++]),
    () => delivered > 0 && reader.accept(frames[roll(delivered)]),
    () => writer.credit(credits[roll(credits.length)]),
    () => writer.credit(credits.at(-1)),
  ];
  let isOver = false;
  const crossing = Promise.all([readAll(reader), writeAll(writer, batches)]);
  void crossing.catch(() => {}).then(() => (isOver = true));
  for (let turn = 0; !isOver; turn++) {
    assert.ok(turn < 10_000, 'the rowset is stuck');
    events[roll(events.length)]();
    await setImmediate();
  }
  return (await crossing)[0];
}

test('delays, repeats and lost credits change nothing', async () => {
  const dice = fc.infiniteStream(fc.noBias(fc.nat()));
  const arrivesWhole = fc.asyncProperty(
    anyBatches,
    fc.integer({ min: 1, max: 8 }),
    dice,
    async (batches, capacity, rolls) => {
      assert.deepEqual(await crossUnreliably(batches, capacity, rolls), batches);
    },
  );
  await fc.assert(arrivesWhole, SEEDED);
});

test('a frame that is missing or late fails the reader', async () => {
  const isNoticed = fc.asyncProperty(
    anyBatches,
    fc.nat(),
    fc.boolean(),
    async (batches, pick, comesLate) => {
      const frames = await framesOf(batches);
      const taken = frames.splice(pick % (frames.length - 1), 1);
      await assert.rejects(readFrames([...frames, ...(comesLate ? taken : [])]), /rows were lost/);
    },
  );
  await fc.assert(isNoticed, SEEDED);
});

test('an end whose totals differ fails the reader', async () => {
  const [layout, batch] = await framesOf([['a']]);
  const end = (await framesOf([['a', 'b']])).at(-1);
  await assert.rejects(
    readFrames([layout, batch, end]),
    /2 rows in 1 batches were sent, but 1 in 1 came/,
  );
});

test('a batch of large rows crosses in parts', async () => {
  const rows = ['a', 'b', 'c', 'd'].map((letter) => letter.repeat(1_500_000));
  const batches = await readFrames(await framesOf([rows]));
  assert.deepEqual(batches, [rows.slice(0, 2), rows.slice(2)]);
});

test('bytes that are no frame fail the reader', async () => {
  await assert.rejects(readFrames([Buffer.from('not a frame')]), /a frame of rows is damaged/);
});

for (const [what, capacity, rows, frames] of [
  ['rows', 10, 4, 3],
  ['one batch, however large', 1, 50, 2],
  ['frames, however few rows they hold', 10_000, 1, WINDOW_FRAMES],
]) {
  test(`with no credit a writer stops at its window of ${what}`, async () => {
    let sent = 0;
    const halt = new AbortController();
    const writer = new FrameWriter(capacity, () => sent++, halt.signal);
    const writing = (async () => {
      for (;;) await writer.write(batchOf(Array(rows).fill('row')));
    })();
    await setImmediate();
    assert.equal(sent, frames);
    halt.abort(new Error('halted'));
    await assert.rejects(writing, /halted/);
  });
}
