import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { headers } from 'nats';
import { Attempt } from '../../dist/runner/transport/nats/attempt.js';
import { connectToNats } from '../../dist/runner/transport/nats/connect.js';
import { openNatsLink } from '../../dist/runner/transport/nats/link.js';
import { eventually } from '../support/processes.js';
import { startNats } from '../support/servers.js';
import { batchOf, readAll, writeAll } from './support.js';

const HOP = { id: 7, capacity: 30, writerFragment: 0, readerFragment: 1 };
const IMPATIENT = { silenceSeconds: 3 };

let server;
before(async () => (server = await startNats()));
after(() => server.stop());

/** A new attempt. `join` opens a fragment's link, whose `signal` an error stop aborts. */
async function newAttempt(t, { url = server.url, fragmentCount = 2, timeouts } = {}) {
  const id = randomUUID();
  const connection = await connectToNats({ url });
  t.after(() => connection.close());
  const attempt = new Attempt(connection, id);
  await attempt.create();
  const join = (fragment) => {
    const link = openNatsLink({ access: { url }, attempt: id, fragment, fragmentCount, timeouts });
    t.after(() => link.close());
    const failure = new AbortController();
    link.onStop((stop) => stop.kind === 'error' && failure.abort(new Error(stop.failure.cause)));
    return Object.assign(link, { signal: failure.signal });
  };
  return { attempt, join };
}

const reach = (barrier, links) =>
  Promise.all(links.map((link) => link.reach(barrier, link.signal)));

async function newHop(t, settings) {
  const { attempt, join } = await newAttempt(t, settings);
  const links = [join(0), join(1)];
  const writer = links[0].openWriter(HOP, links[0].signal);
  const reader = links[1].openReader(HOP, links[1].signal);
  await reach('initialised', links);
  return { attempt, links, writer, reader };
}

async function causeOf({ signal }) {
  if (!signal.aborted) await once(signal, 'abort');
  return signal.reason.message;
}

async function stateOf(attempt) {
  return (await (await attempt.manager()).streams.info(attempt.stream)).state;
}

describe('rows', () => {
  test('cross in order, and a row of 40 MB whole', async (t) => {
    const { writer, reader, links, attempt } = await newHop(t);
    const batches = [['a', null, ''], ['é'.repeat(20_000_000)], [], ['z']];
    const [read] = await Promise.all([readAll(reader), writeAll(writer, batches)]);
    assert.ok(JSON.stringify(read) === JSON.stringify(batches));
    await reach('drained', links);
    assert.equal(await attempt.abandon(), 'finishing');
  });

  test('wait for a slow reader, and the stream never holds more than the window', async (t) => {
    const { writer, reader, attempt } = await newHop(t);
    let written = 0;
    const writing = (async () => {
      for (; written < 20; written++) await writer.write(batchOf(Array(10).fill('row')));
    })();
    for (let read = 1; read <= 20; read++) {
      await reader.read();
      const window = Math.min(3, 20 - read);
      await eventually('a full window', async () => (await stateOf(attempt)).messages >= window);
      await sleep(10);
      assert.equal(written, read + window);
      assert.ok((await stateOf(attempt)).messages <= 3);
    }
    await writing;
  });

  test('are not sent again while busy steps leave them unread past ack_wait', async (t) => {
    const { writer, reader, links, attempt } = await newHop(t, { timeouts: IMPATIENT });
    await writeAll(writer, [['a'], ['b']]);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5000);
    const consumers = await (await attempt.manager()).consumers.list(attempt.stream).next();
    assert.deepEqual(consumers.map((consumer) => consumer.delivered.consumer_seq).sort(), [0, 4]);
    assert.deepEqual(await readAll(reader), [['a'], ['b']]);
    await reach('drained', links);
  });
});

describe('the attempt fails', { concurrency: 3 }, () => {
  test('when a fragment does not start', async (t) => {
    const { join } = await newAttempt(t, { timeouts: { startSeconds: 1 } });
    await assert.rejects(reach('initialised', [join(0)]), /fragment 1 did not start within 1 s/);
  });

  for (const lost of [0, 1]) {
    test(`when fragment ${lost} falls silent`, async (t) => {
      const { links } = await newHop(t, { timeouts: IMPATIENT });
      await links[lost].close();
      const stop = await new Promise((resolve) => links[1 - lost].onStop(resolve));
      assert.equal(stop.lost, true);
      assert.match(await causeOf(links[1 - lost]), new RegExp(`fragment ${lost} was lost`));
    });
  }

  test('when the last frames never come', async (t) => {
    const { attempt, writer, reader } = await newHop(t, { timeouts: IMPATIENT });
    const { consumers } = await attempt.manager();
    for await (const { name } of consumers.list(attempt.stream)) {
      await consumers.delete(attempt.stream, name);
    }
    await writeAll(writer, [['a']]);
    await assert.rejects(readAll(reader), /rows were lost in NATS/);
  });

  test('at a gap in the frames', async (t) => {
    const { attempt, links } = await newHop(t);
    const second = { headers: headers() };
    second.headers.set('Samovar-Frame', '2');
    await attempt.client.publish(attempt.subject('rows', 1, HOP.id), '', second);
    for (const link of links) assert.match(await causeOf(link), /frame 1 never came/);
  });

  test('when its stream is deleted', async (t) => {
    const { attempt, writer, links } = await newHop(t);
    await attempt.delete();
    await writer.write(batchOf(['a']));
    assert.match(await causeOf(links[0]), /could not send rows: .*the stream is gone/);
    assert.equal(await attempt.abandon(), 'unknown');
  });

  test('when a fragment starts twice', async (t) => {
    const { join } = await newAttempt(t);
    const causes = await Promise.all([join(1), join(1)].map(causeOf));
    for (const cause of causes) assert.match(cause, /could not join the attempt/);
  });

  test('when NATS restarts, and may then be tried again', async (t) => {
    const own = await startNats();
    t.after(() => own.stop());
    const { attempt, links } = await newHop(t, { url: own.url });
    const statuses = attempt.connection.status();
    await own.restart();
    for await (const { type } of statuses) if (type === 'reconnect') break;
    for (const link of links) assert.match(await causeOf(link), /connection to NATS was lost/);
    assert.equal(await attempt.abandon(), 'abandoned');
  });

  test('at the drained barrier once it is abandoned', async (t) => {
    const { attempt, links } = await newHop(t);
    assert.equal(await attempt.abandon(), 'abandoned');
    for (const link of links) reach('drained', [link]).then(assert.fail, () => {});
    for (const link of links) assert.match(await causeOf(link), /abandoned before it could finish/);
  });

  test('at a stop from outside, even in a fragment that starts later', async (t) => {
    const { attempt, join } = await newAttempt(t);
    await attempt.stop({ kind: 'error', failure: { code: 'Failed', cause: 'pod evicted' } });
    assert.equal(await causeOf(join(1)), 'pod evicted');
  });
});

test('live metrics reach a watcher', async (t) => {
  const { attempt, links } = await newHop(t);
  const heard = new Promise((resolve) => attempt.watchProgress((...news) => resolve(news)));
  await attempt.connection.flush();
  links[1].publishProgress([{ read: 5 }]);
  assert.deepEqual(await heard, [1, [{ read: 5 }]]);
});
