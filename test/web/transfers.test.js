import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import ssh2 from 'ssh2';
import { call, resultRows, runKjb } from '../support/jobs.js';
import { HERE } from '../support/text-files.js';
import {
  HOST,
  PASSWORD,
  startHttp,
  startHttpProxy,
  startSftp,
  startSocksProxy,
  USER,
} from './servers.js';

const LARGE = Array.from({ length: 100_000 }, (_, i) => i).join();

function filesIn(...parts) {
  const folder = path.join(...parts);
  const names = fs
    .readdirSync(folder)
    .filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(
    names.map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]),
  );
}

async function succeed(entries, settings) {
  const outcome = await runKjb({ entries }, settings);
  assert.equal(outcome.failure, undefined);
  return outcome;
}

const http = (tags) => ({ name: 'Get', type: 'HTTP', targetfilename: `${HERE}/out/page`, ...tags });
const OLD_PAGE = { 'out/page': 'old' };

test('HTTP saves, appends and stamps a response, and posts a file', async (t) => {
  const { url, requests } = await startHttp(t, (request, response) => {
    if (request.url === '/post') response.writeHead(302, { location: '/done' });
    response.end(request.url);
  });
  const headers = { header: { header_name: 'X-Job', header_value: '${Internal.Job.Name}' } };
  const stamped = { date_time_added: true, targetfilename_extention: 'txt' };
  const { folder } = await succeed(
    [
      http({ url: `${url}/a`, headers, username: USER, password: PASSWORD }),
      http({ name: 'Append', url: `${url}/b`, file_appended: true }),
      http({ name: 'Post', url: `${url}/post`, uploadfilename: `${HERE}/out/page`, ...stamped }),
    ],
    { files: OLD_PAGE, options: { pinnedClock: 0 } },
  );
  assert.deepEqual(filesIn(folder, 'out'), { page: '/a/b', 'page_19700101_000000.txt': '/done' });
  assert.equal(requests[0].headers['x-job'], 'test');
  assert.equal(atob(requests[0].headers.authorization.slice(6)), `${USER}:${PASSWORD}`);
  assert.deepEqual(
    [requests[2].method, requests[2].body, requests[3].method],
    ['POST', '/a/b', 'GET'],
  );
});

test('HTTP leaves the file as it was when the request fails', async (t) => {
  const { url } = await startHttp(t, (request, response) => {
    if (request.url === '/cut') response.write('half', () => response.destroy());
    else response.writeHead(500).end('oops');
  });
  for (const [name, cause] of Object.entries({ cut: /GET .*\/cut/, bad: /status 500/ })) {
    const entries = [http({ url: `${url}/${name}` })];
    const { failure, folder } = await runKjb({ entries }, { files: OLD_PAGE });
    assert.match(failure.cause, cause);
    assert.deepEqual(filesIn(folder, 'out'), { page: 'old' });
  }
});

test('HTTP runs for each row, and goes round the proxy for listed hosts', async (t) => {
  const { url, port } = await startHttp(t);
  const proxy = { proxy_host: HOST, proxy_port: (await startHttpProxy(t, port)).port };
  const rows = resultRows(
    ['URL', 'file'],
    ['a', 'b'].map((name) => [url, `${HERE}/out/${name}`]),
  );
  const { folder } = await succeed(
    [
      call('rows.ktr'),
      http({ ...proxy, run_every_row: true, dest_fieldname: 'file' }),
      http({ ...proxy, name: 'Direct', url, non_proxy_hosts: '*.test|127.*' }),
    ],
    { files: { ...OLD_PAGE, 'rows.ktr': rows } },
  );
  assert.deepEqual(filesIn(folder, 'out'), {
    a: 'from the proxy',
    b: 'from the proxy',
    page: 'ok',
  });
});

function sftp(type, { port }, tags) {
  const server = { servername: HOST, serverport: port, username: USER, password: PASSWORD };
  const folders =
    type === 'SFTP'
      ? { targetdirectory: `${HERE}/in`, createtargetfolder: true }
      : { localdirectory: `${HERE}/out` };
  return { name: type, type, ...server, ...folders, ...tags };
}

test('SFTP fetches and removes what matches, and SFTPPUT sends those result files on', async (t) => {
  const fetched = { 'a b*é.csv': LARGE, 'empty.csv': '' };
  const server = await startSftp(t, { ...fetched, 'other.txt': 'x', 'deep.csv/d.csv': 'x' });
  const onward = { copypreviousfiles: true, sftpdirectory: 'new\\sub/', createRemoteFolder: true };
  const { folder } = await succeed([
    sftp('SFTP', server, { wildcard: '.*\\.csv', remove: true, compression: 'zlib' }),
    sftp('SFTPPUT', server, onward),
  ]);
  assert.deepEqual(filesIn(folder, 'in'), fetched);
  assert.deepEqual(filesIn(server.home), { 'other.txt': 'x' });
  assert.deepEqual(filesIn(server.home, 'new/sub'), fetched);
});

test('the result rows may name the files', async (t) => {
  const server = await startSftp(t, { 'box/a': '1', 'box/b': '2' });
  const files = { 'rows.ktr': resultRows(['name'], [['b'], ['missing']]) };
  const entry = sftp('SFTP', server, { copyprevious: true, sftpdirectory: `${server.home}/box` });
  const { folder } = await succeed([call('rows.ktr'), entry], { files });
  assert.deepEqual(filesIn(folder, 'in'), { b: '2' });
  files['rows.ktr'] = resultRows(['name'], [[`${folder}/in/b`]]);
  const put = sftp('SFTPPUT', server, { copyprevious: true, aftersftpput: 'delete' });
  await succeed([call('rows.ktr'), put], { files });
  assert.deepEqual([filesIn(server.home), filesIn(folder, 'in')], [{ b: '2' }, {}]);
});

test('SFTPPUT logs in with a key, and moves what it has sent', async (t) => {
  const key = ssh2.utils.generateKeyPairSync('ecdsa', {
    bits: 256,
    passphrase: PASSWORD,
    cipher: 'aes256-ctr',
    rounds: 1,
  });
  const server = await startSftp(t, { 'a.csv': 'a longer, older text' }, { publicKey: key.public });
  const entry = sftp('SFTPPUT', server, {
    password: null,
    usekeyfilename: true,
    keyfilename: `${HERE}/key`,
    keyfilepass: PASSWORD,
    wildcard: 'a.*',
    aftersftpput: 'move',
    destinationfolder: `${HERE}/sent`,
    createdestinationfolder: true,
  });
  const files = { key: key.private, 'out/a.csv': '1', 'out/b.csv': '2' };
  const { folder } = await succeed([entry], { files });
  assert.deepEqual(filesIn(server.home), { 'a.csv': '1' });
  assert.deepEqual(
    [filesIn(folder, 'sent'), filesIn(folder, 'out')],
    [{ 'a.csv': '1' }, { 'b.csv': '2' }],
  );
  const wrong = await runKjb({ entries: [{ ...entry, keyfilepass: 'wrong' }] }, { files });
  assert.match(wrong.failure.cause, /privateKey.*passphrase/);
});

test('SFTP goes through an HTTP or a SOCKS5 proxy', async (t) => {
  const server = await startSftp(t, { a: '1' });
  const proxies = {
    HTTP: await startHttpProxy(t, server.port),
    SOCKS5: await startSocksProxy(t, server.port),
  };
  for (const [proxyType, { port }] of Object.entries(proxies)) {
    const entry = sftp('SFTP', server, { proxyType, proxyHost: HOST, proxyPort: port });
    assert.deepEqual(filesIn((await succeed([entry])).folder, 'in'), { a: '1' });
  }
  assert.equal(proxies.HTTP.requests[0].url, `${HOST}:${server.port}`);
  assert.deepEqual(proxies.SOCKS5.ports, [server.port]);
});

test('a transfer that is cut loses nothing on either side', async (t) => {
  const server = await startSftp(t, { a: LARGE }, { cutAfterBytes: LARGE.length / 2 });
  const entries = [sftp('SFTP', server, { remove: true })];
  const { failure, folder } = await runKjb({ entries }, { files: { 'in/a': 'old' } });
  assert.match(failure.cause, /cannot read a/);
  assert.deepEqual([filesIn(folder, 'in'), filesIn(server.home)], [{ a: 'old' }, { a: LARGE }]);
});

test('SFTP failures name their cause', async (t) => {
  const server = await startSftp(t);
  const causeOf = async (type, tags, files = { 'out/a': '1' }) =>
    (await runKjb({ entries: [sftp(type, server, tags)] }, { files })).failure?.cause;
  assert.match(await causeOf('SFTP', { password: 'wrong' }), /SFTP as etl at .*authentication/);
  assert.match(await causeOf('SFTP', { sftpdirectory: 'gone' }), /cannot list gone: No such file/);
  assert.match(await causeOf('SFTP', { createtargetfolder: false }), /in does not exist/);
  assert.match(await causeOf('SFTPPUT', { sftpdirectory: 'gone' }), /there is no folder gone/);
  const noFiles = { 'out/deep/a': '1' };
  assert.match(await causeOf('SFTPPUT', {}, noFiles), /no file to send/);
  assert.equal(await causeOf('SFTPPUT', { successWhenNoFile: true }, noFiles), undefined);
});
