import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';
import ssh2 from 'ssh2';
import { folderWith } from '../support/run.js';

export const HOST = '127.0.0.1';
export const USER = 'etl';
export const PASSWORD = 'open sesame';

/** Listens on loopback until the test ends, and gives the port. */
export async function listen(t, server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => undefined)));
  await once(server.listen(0, HOST), 'listening');
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** A self-signed certificate for the loopback address. */
export function certificate() {
  const folder = folderWith();
  const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test
    -addext subjectAltName=IP:${HOST} -keyout key.pem -out cert.pem`;
  execFileSync('openssl', words.split(/\s+/), { cwd: folder, stdio: 'ignore' });
  const [keyFile, file] = ['key.pem', 'cert.pem'].map((name) => path.join(folder, name));
  return { key: fs.readFileSync(keyFile), cert: fs.readFileSync(file), file };
}

export async function startHttp(t, answer = (_, response) => response.end('ok'), tls) {
  const requests = [];
  const serve = async (request, response) => {
    const { method, url, headers } = request;
    const bytes = await buffer(request);
    requests.push({ method, url, headers, bytes, body: bytes.toString() });
    answer(requests.at(-1), response);
  };
  const server = tls ? https.createServer(tls, serve) : http.createServer(serve);
  const port = await listen(t, server);
  return { server, port, requests, url: `${tls ? 'https' : 'http'}://${HOST}:${port}` };
}

function relay(socket, port) {
  const onward = net.connect(port, HOST).on('error', () => socket.destroy());
  socket.on('close', () => onward.destroy());
  socket.pipe(onward).pipe(socket);
}

/** It answers plain requests itself, and leads every tunnel to one port. */
export async function startHttpProxy(t, onwardPort) {
  const proxy = await startHttp(t, (_, response) => response.end('from the proxy'));
  proxy.server.on('connect', ({ method, url, headers }, socket) => {
    proxy.requests.push({ method, url, headers });
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    relay(socket, onwardPort);
  });
  return proxy;
}

export async function startSocksProxy(t, onwardPort) {
  const ports = [];
  const server = net.createServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, 'data');
    ports.push(request.readUInt16BE(request.length - 2));
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    relay(socket, onwardPort);
  });
  return { port: await listen(t, server), ports };
}

/** It refuses recipients whose address starts with `nobody`. */
export async function startSmtp(t, options = {}) {
  const messages = [];
  const smtp = new SMTPServer({
    ...certificate(),
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth({ username, password }, _, done) {
      if (username === USER && password === PASSWORD) done(null, { user: username });
      else done(new Error('wrong password'));
    },
    onRcptTo: ({ address }, _, done) =>
      done(address.startsWith('nobody') ? new Error('no such user') : undefined),
    async onData(stream, { envelope, user, secure }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      const message = await PostalMime.parse(await buffer(stream));
      messages.push({ ...message, recipients, user, secure });
      done();
    },
    ...options,
  });
  smtp.on('error', () => undefined);
  return { port: await listen(t, smtp.server), messages };
}

/** OpenSSH's own SFTP server, at home in a new folder, behind an SSH server that takes a login. */
export async function startSftp(t, files, { publicKey, cutAfterBytes = Infinity } = {}) {
  const home = folderWith(files);
  const hostKeys = [ssh2.utils.generateKeyPairSync('ecdsa', { bits: 256 }).private];
  const allowed = publicKey && ssh2.utils.parseKey(publicKey).getPublicSSH();
  const logIn = (attempt) => {
    const isRight = allowed ? attempt.key?.data.equals(allowed) : attempt.password === PASSWORD;
    if (attempt.username === USER && isRight) attempt.accept();
    else attempt.reject([allowed ? 'publickey' : 'password']);
  };
  const serve = (client, channel) => {
    const child = spawn('/usr/lib/openssh/sftp-server', { cwd: home });
    t.after(() => child.kill());
    let sent = 0;
    channel.pipe(child.stdin.on('error', () => undefined));
    child.stdout.on('data', (chunk) => {
      sent += chunk.length;
      if (sent > cutAfterBytes) client.end();
      else channel.write(chunk);
    });
  };
  const ssh = new ssh2.Server({ hostKeys }, (client) => {
    client.on('error', () => undefined).on('authentication', logIn);
    client.on('session', (accept) => accept().on('subsystem', (open) => serve(client, open())));
  });
  const port = await listen(
    t,
    net.createServer({ noDelay: true }, (socket) => ssh.injectSocket(socket)),
  );
  return { port, home };
}
