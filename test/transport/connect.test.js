import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { encodeAccount, encodeOperator, encodeUser } from '@nats-io/jwt';
import { nkeys } from 'nats';
import { Attempt } from '../../dist/runner/transport/nats/attempt.js';
import { connectToNats } from '../../dist/runner/transport/nats/connect.js';
import { openNatsLink } from '../../dist/runner/transport/nats/link.js';
import { folderWith } from '../support/run.js';
import { startNats } from '../support/servers.js';

const UNLIMITED = { conn: -1, subs: -1, data: -1, payload: -1 };
const JETSTREAM = { disk_storage: -1, streams: -1, consumer: -1 };

function selfSigned() {
  const [cert, key] = ['cert', 'key'].map((name) => path.join(folderWith(), name));
  const subject = '-subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1';
  const args = `req -x509 -newkey rsa:2048 -nodes -days 1 ${subject}`.split(' ');
  execFileSync('openssl', [...args, '-out', cert, '-keyout', key], { stdio: 'pipe' });
  const config = `tls { cert_file: "${cert}", key_file: "${key}" }`;
  return { config, ca: fs.readFileSync(cert, 'utf8') };
}

async function operatorMode() {
  const [operator, user] = [nkeys.createOperator(), nkeys.createUser()];
  const [system, account] = [nkeys.createAccount(), nkeys.createAccount()];
  const seedOf = (pair) => Buffer.from(pair.getSeed()).toString();
  const preload = async (pair, limits) =>
    `${pair.getPublicKey()}: "${await encodeAccount('a', seedOf(pair), { limits }, { signer: seedOf(operator) })}"`;
  const config = [
    `operator: "${await encodeOperator('o', seedOf(operator))}"`,
    `system_account: ${system.getPublicKey()}`,
    'resolver: MEMORY',
    'resolver_preload: {',
    await preload(system, UNLIMITED),
    await preload(account, { ...UNLIMITED, ...JETSTREAM }),
    '}',
  ].join('\n');
  return { config, jwt: await encodeUser('u', seedOf(user), seedOf(account)), seed: seedOf(user) };
}

test('a link works with a JWT over TLS, and not without them', async (t) => {
  const { config: tlsConfig, ca } = selfSigned();
  const { config, jwt, seed } = await operatorMode();
  const server = await startNats({ config: `${config}\n${tlsConfig}` });
  t.after(() => server.stop());
  const access = { url: server.url, jwt, seed, tls: { ca } };
  await assert.rejects(connectToNats({ ...access, jwt: undefined }), /Authorization Violation/);
  await assert.rejects(connectToNats({ ...access, tls: {} }), /self.signed certificate/);

  const connection = await connectToNats(access);
  t.after(() => connection.close());
  const attempt = new Attempt(connection, 'secured');
  await attempt.create();
  const link = openNatsLink({ access, attempt: 'secured', fragment: 0, fragmentCount: 1 });
  t.after(() => link.close());
  const failure = new AbortController();
  link.onStop((stop) => failure.abort(new Error(stop.failure.cause)));
  await link.reach('initialised', failure.signal);
  await link.reach('drained', failure.signal);
  assert.equal(await attempt.abandon(), 'finishing');
});

test('a server with no TLS is refused when TLS is asked for', async (t) => {
  const server = await startNats();
  t.after(() => server.stop());
  await assert.rejects(
    connectToNats({ url: `tls://${server.host}:${server.port}` }),
    /cannot connect.*tls/,
  );
});

for (const url of ['', 'http://127.0.0.1', 'nats://etl:secret@:port']) {
  test(`the address "${url}" is refused`, async () => {
    await assert.rejects(connectToNats({ url }), {
      message: /^the address of NATS must look like/,
    });
  });
}
