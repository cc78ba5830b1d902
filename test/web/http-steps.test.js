import assert from 'node:assert/strict';
import { X509Certificate } from 'node:crypto';
import net from 'node:net';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { encryptPassword } from '../../dist/runner/kettle/passwords.js';
import { encodeForm } from '../../dist/runner/values/form-encoding.js';
import { grid } from '../support/kettle-xml.js';
import { folderWith, rowsThrough, runKtr } from '../support/run.js';
import { certificate, HOST, listen, PASSWORD, startHttp, startHttpProxy, USER } from './servers.js';

const AWKWARD = 'a b&c=d#e?%41+é/${X}';
const BASIC = `Basic ${btoa(`${USER}:${PASSWORD}`)}`;
const LOGIN = { httpLogin: USER, httpPassword: encryptPassword(PASSWORD) };
const result = { name: 'body', code: 'status' };
const inField = { urlInField: true, urlField: 'url', result };

function run(step, fields = ['id'], rows = [['1']], settings) {
  return runKtr({ steps: [grid('Rows', fields, rows), { name: 'Step', ...step }] }, settings);
}

test('a form decodes to the texts that it was made from', () => {
  const text = fc.string({ unit: 'grapheme', minLength: 1 });
  const property = fc.property(fc.array(fc.tuple(text, text)), (pairs) => {
    assert.deepEqual([...new URLSearchParams(encodeForm(pairs, 'UTF-8'))], pairs);
  });
  fc.assert(property, { seed: 1 });
});

test('HTTP sends parameters, headers and a login, and adds the response', async (t) => {
  const { url, requests } = await startHttp(t, (_, response) => {
    response.writeHead(404, { 'X-Two': ['a/b', 'c'] }).end('gone');
  });
  const argument = (parameter) => ({ name: 'text', parameter });
  const [row] = await rowsThrough(
    {
      type: 'HTTP',
      url: `${url}/find?fixed=1`,
      ...LOGIN,
      lookup: { arg: argument('q'), header: argument('X-Text') },
      result: { ...result, response_time: 'time', response_header: 'headers' },
    },
    ['text'],
    [[AWKWARD]],
  );
  const [{ url: sent, headers }] = requests;
  assert.deepEqual(Object.fromEntries(new URL(sent, url).searchParams), { fixed: '1', q: AWKWARD });
  assert.deepEqual([headers['x-text'], headers.authorization], [AWKWARD, BASIC]);
  assert.deepEqual(row.slice(1, 3).map(String), ['gone', '404']);
  assert.ok(Number(row[3]) >= 0);
  assert.match(row[4], /"X-Two":\["a\\\/b","c"\]/);
});

test("a response is read in its own charset, or else in the step's", async (t) => {
  const { url } = await startHttp(t, (request, response) => {
    if (request.url === '/packed')
      response.setHeader('Content-Encoding', 'gzip').end(gzipSync('é'));
    else if (request.url === '/plain') response.end('é');
    else response.setHeader('Content-Type', 'text/plain; charset=latin1').end('é', 'latin1');
  });
  const urls = ['packed', 'plain', 'named'].map((name) => [`${url}/${name}`]);
  const bodies = async (encoding) => {
    const rows = await rowsThrough({ type: 'HTTP', ...inField, encoding }, ['url'], urls);
    return rows.map((row) => row[1]);
  };
  assert.deepEqual(await bodies('UTF-8'), ['é', 'é', 'é']);
  assert.deepEqual(await bodies(undefined), ['Ã©', 'Ã©', 'é']);
});

test('a redirect is followed, and the login stays with its own server', async (t) => {
  const other = await startHttp(t);
  const { url, requests } = await startHttp(t, (request, response) => {
    const location = { '/a': '/b', '/b': other.url }[request.url] ?? request.url;
    response.writeHead(302, { location }).end('moved');
  });
  const got = await run({ type: 'HTTP', url: `${url}/a`, result, ...LOGIN });
  assert.equal(got.rows('Step')[0][1], 'ok');
  assert.equal(requests[1].headers.authorization, BASIC);
  assert.equal(other.requests[0].headers.authorization, undefined);
  const posted = await run({ type: 'HTTPPOST', url: `${url}/a`, result });
  assert.equal(posted.rows('Step')[0][1], 'moved');
  const looped = await run({ type: 'HTTP', url: `${url}/loop`, result });
  assert.match(looped.failure.cause, /redirects more than 50 times/);
});

test('a failed call names the row and the URL, without its secrets', async (t) => {
  const { url } = await startHttp(t, (request, response) => {
    if (request.url.startsWith('/locked')) response.writeHead(401).end();
    else if (request.url === '/cut') response.write('half', () => response.destroy());
    else if (request.url !== '/silent') response.end();
  });
  const failureOf = async (address, tags) => {
    const step = { type: 'HTTP', ...inField, ...tags };
    return (await run(step, ['url'], [[url], [address]])).failure;
  };
  const locked = await failureOf(`${url}/locked?key=secret`);
  assert.deepEqual([locked.step, locked.row], ['Step', 2]);
  assert.equal(locked.cause, `GET ${url}/locked: the server refused the login, with status 401`);
  assert.match((await failureOf(`${url}/cut`)).cause, /GET .*\/cut: /);
  assert.match((await failureOf(null)).cause, /the URL is empty/);
  assert.match((await failureOf('no url')).cause, /"no url" is malformed/);
  assert.match((await failureOf(`${url}/\${UNSET}`)).cause, /holds \$\{UNSET\}/);
  assert.match((await failureOf('file:///missing')).cause, /only http: and https:/);
  const silent = await run({ type: 'HTTP', url: `${url}/silent`, socketTimeout: 50 });
  assert.match(silent.failure.cause, /Timeout/);
});

test('a line break in a header sends the row down the error hop, and nothing out', async (t) => {
  const { url, requests } = await startHttp(t);
  const headers = { header: { field: 'text', name: 'X-Text' } };
  const outcome = await runKtr({
    steps: [
      grid('Rows', ['text'], [['a\r\nX-Other: b'], ['fine']]),
      { name: 'Step', type: 'Rest', method: 'GET', url, headers, result },
      { name: 'Bad', type: 'Dummy' },
    ],
    step_error_handling: {
      error: { source_step: 'Step', target_step: 'Bad', is_enabled: true, codes_valuename: 'code' },
    },
  });
  assert.deepEqual(outcome.rows('Bad'), [['a\r\nX-Other: b', 'Rest001']]);
  assert.deepEqual(
    requests.map((one) => one.headers['x-text']),
    ['fine'],
  );
});

test('HTTPPOST posts a form, a field or a file', async (t) => {
  const { url, requests } = await startHttp(t);
  const file = path.join(folderWith({ 'data.bin': Buffer.from([0, 255]) }), 'data.bin');
  const post = async (tags, value) => {
    await rowsThrough({ type: 'HTTPPOST', url, ...tags }, ['text', 'type'], [[value, 'a/b']]);
    return requests.at(-1);
  };
  const arg = [
    { name: 'text', parameter: 'p' },
    { name: 'type', parameter: 'content-type', header: true },
  ];
  const form = await post({ lookup: { arg } }, 'é &');
  assert.deepEqual([form.body, form.headers['content-type']], ['p=%C3%A9+%26', 'a/b']);
  assert.equal((await post({ lookup: { query: arg[0] } }, 'é')).body, 'p=%E9');
  assert.equal((await post({ lookup: { query: arg[0] } }, '€')).body, 'p=%E2%82%AC');
  const field = await post({ requestEntity: 'text', encoding: 'ISO-8859-1' }, 'é');
  assert.deepEqual([...field.bytes], [0xe9]);
  assert.equal(field.headers['content-type'], 'text/xml; ISO-8859-1');
  assert.deepEqual(
    [...(await post({ requestEntity: 'text', postafile: true }, file)).bytes],
    [0, 255],
  );
});

test("Rest sends each row's method with the body and parameters that it takes", async (t) => {
  const { url, requests } = await startHttp(t, (_, response) => response.writeHead(401).end('é'));
  const argument = { field: 'text', name: 'p' };
  const step = {
    type: 'Rest',
    url: `${url}/x`,
    method: 'GET',
    dynamicMethod: true,
    methodFieldName: 'method',
    applicationType: 'JSON',
    bodyField: 'text',
    parameters: { parameter: argument },
    matrixParameters: { matrixParameter: argument },
    result,
  };
  const methods = ['PATCH', 'DELETE', 'GET', 'HEAD'].map((method) => [method, 'é;/']);
  const rows = await rowsThrough(step, ['method', 'text'], methods);
  const withParameters = '/x;p=%C3%A9%3B%2F?p=%C3%A9%3B%2F';
  assert.deepEqual(
    requests.map(({ method, url, body, headers }) => [method, url, body, headers['content-type']]),
    [
      ['PATCH', withParameters, 'é;/', 'application/json'],
      ['DELETE', withParameters, '', undefined],
      ['GET', '/x', '', undefined],
      ['HEAD', '/x', '', undefined],
    ],
  );
  assert.deepEqual(rows[0].slice(2).map(String), ['é', '401']);
  const unknown = await run(step, ['method', 'text'], [['FETCH', '']]);
  assert.match(unknown.failure.cause, /the method "FETCH" is not one of/);
  const fixed = await run({ ...step, dynamicMethod: false });
  assert.match(fixed.log, /parameters are not sent with GET/);
});

/** One trusted certificate, as keytool stores it, without the closing checksum. */
function jksOf(pem) {
  const der = new X509Certificate(pem).raw;
  const head = `feedfeed 00000002 00000001 00000002 000161 ${'00'.repeat(8)} 0005582e353039`;
  const size = der.length.toString(16).padStart(8, '0');
  return Buffer.concat([Buffer.from(head.replaceAll(' ', '') + size, 'hex'), der]);
}

test('Rest trusts a server only through its trust store, also behind a proxy', async (t) => {
  const tls = certificate();
  const { url, port } = await startHttp(t, undefined, tls);
  const jks = jksOf(tls.cert);
  const files = { 'good.jks': jks, 'cut.jks': jks.subarray(0, 60), 'other.p12': '0' };
  const answer = async (tags) => {
    const step = { type: 'Rest', method: 'GET', url, result, ...tags };
    const outcome = await run(step, undefined, undefined, { files });
    return outcome.failure?.cause ?? outcome.rows('Step')[0][1];
  };
  const store = (name) => ({ trustStoreFile: `\${Internal.Entry.Current.Directory}/${name}` });
  assert.match(await answer({}), /self-signed certificate/);
  assert.equal(await answer({ ignoreSsl: true }), 'ok');
  assert.equal(await answer({ trustStoreFile: tls.file }), 'ok');
  assert.equal(await answer(store('good.jks')), 'ok');
  assert.match(await answer(store('cut.jks')), /cut.jks is damaged/);
  assert.match(await answer(store('other.p12')), /neither JKS nor PEM/);

  const proxy = await startHttpProxy(t, port);
  const through = { proxyHost: HOST, proxyPort: proxy.port, ...LOGIN };
  assert.equal(await answer({ ...through, trustStoreFile: tls.file }), 'ok');
  assert.equal(await answer({ ...through, url: `http://${HOST}:${port}/x` }), 'from the proxy');
  assert.deepEqual(
    proxy.requests.map(({ url, headers }) => [url, headers['proxy-authorization']]),
    [
      [`${HOST}:${port}`, BASIC],
      [`http://${HOST}:${port}/x`, BASIC],
    ],
  );
});

test('WebServiceAvailable is true only for a good answer', async (t) => {
  const { url } = await startHttp(t, (request, response) => {
    response.writeHead(Number(request.url.slice(1))).end();
  });
  const rude = await listen(
    t,
    net.createServer((socket) => socket.resetAndDestroy()),
  );
  const urls = [`${url}/200`, `${url}/503`, `http://${HOST}:${rude}`, 'no url'];
  const step = { type: 'WebServiceAvailable', urlField: 'url', resultfieldname: 'up' };
  const rows = await rowsThrough(
    step,
    ['url'],
    urls.map((one) => [one]),
  );
  assert.deepEqual(
    rows.map(([, up]) => up),
    [true, false, false, false],
  );
});

test('a stop ends a request that is never answered', async (t) => {
  const stop = new AbortController();
  const { url } = await startHttp(t, () => stop.abort(new Error('told to stop')));
  const outcome = await run({ type: 'HTTP', url }, undefined, undefined, { signal: stop.signal });
  assert.match(outcome.failure.cause, /told to stop/);
});
