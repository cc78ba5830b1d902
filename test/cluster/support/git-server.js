import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import ssh2 from 'ssh2';
import { makeCertificate } from '../../support/servers.js';

const ACCOUNT = { username: 'reader', password: 'git-pass-phrase' };

/**
 * One repository over `http` or `https` behind a password, or over `ssh` behind a key. `account`
 * is the Secret that reads it. `commit` writes files, removes those that are null, and gives the id.
 */
export async function startGitServer(host, protocol = 'http') {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'samovar-git-'));
  const folder = path.join(root, 'work');
  fs.mkdirSync(folder);
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args) =>
    execFileSync('git', ['-C', folder, ...identity, ...args])
      .toString()
      .trim();
  git('init', '--quiet', '--initial-branch=main');
  const { server, accountAt } =
    protocol === 'ssh' ? sshServer(folder, host) : httpServer(folder, host, protocol);
  await once(server.listen(0, host), 'listening');
  const { port } = server.address();
  return {
    account: accountAt(port),
    url: `${protocol}://${protocol === 'ssh' ? 'git@' : ''}${host}:${port}/.git`,
    git,
    commit(files) {
      for (const [name, content] of Object.entries(files)) {
        const file = path.join(folder, name);
        fs.mkdirSync(path.dirname(file), { recursive: true });
        if (content === null) fs.rmSync(file);
        else fs.writeFileSync(file, content);
      }
      git('add', '--all');
      git('commit', '--quiet', '--message=Change');
      return git('rev-parse', 'HEAD');
    },
    stop() {
      server.close().closeAllConnections?.();
      fs.rmSync(root, { recursive: true });
    },
  };
}

function httpServer(folder, host, protocol) {
  const login = `Basic ${btoa(`${ACCOUNT.username}:${ACCOUNT.password}`)}`;
  const serve = async (request, response) => {
    if (request.headers.authorization === login) return serveBackend(folder, request, response);
    response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
  };
  if (protocol === 'http') return { server: http.createServer(serve), accountAt: () => ACCOUNT };
  const files = makeCertificate(host, { cwd: path.dirname(folder) });
  const [cert, key] = files.map((file) => fs.readFileSync(file, 'utf8'));
  const accountAt = () => ({ ...ACCOUNT, 'ca.crt': cert });
  return { server: https.createServer({ cert, key }, serve), accountAt };
}

function sshServer(folder, host) {
  const newKey = () => ssh2.utils.generateKeyPairSync('ecdsa', { bits: 256 });
  const [hostKey, userKey] = [newKey(), newKey()];
  const allowed = ssh2.utils.parseKey(userKey.public).getPublicSSH();
  const logIn = (attempt) =>
    attempt.key?.data.equals(allowed) ? attempt.accept() : attempt.reject(['publickey']);
  const uploadPack = (open) => {
    const channel = open();
    const child = spawn('git', ['upload-pack', folder], { stdio: ['pipe', 'pipe', 'inherit'] });
    channel.pipe(child.stdin.on('error', () => undefined));
    child.stdout.pipe(channel, { end: false });
    child.on('close', (code) => {
      channel.exit(code ?? 1);
      channel.end();
    });
  };
  const ssh = new ssh2.Server({ hostKeys: [hostKey.private] }, (client) => {
    client.on('error', () => undefined).on('authentication', logIn);
    client.on('session', (accept) => accept().on('exec', uploadPack));
  });
  return {
    server: net.createServer((socket) => ssh.injectSocket(socket)),
    accountAt: (port) => ({
      identity: userKey.private,
      known_hosts: `[${host}]:${port} ${hostKey.public}\n`,
    }),
  };
}

async function serveBackend(folder, request, response) {
  const [PATH_INFO, QUERY_STRING = ''] = request.url.split('?');
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: folder,
    GIT_HTTP_EXPORT_ALL: '1',
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    GIT_PROTOCOL: request.headers['git-protocol'],
    PATH_INFO,
    QUERY_STRING,
  };
  const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  request.pipe(backend.stdin);
  const output = await buffer(backend.stdout);
  const split = output.indexOf('\r\n\r\n');
  const type = /^Content-Type: (.*)$/im.exec(output.subarray(0, split).toString())?.[1];
  response.writeHead(type ? 200 : 404, { 'content-type': type ?? 'text/plain' });
  response.end(output.subarray(split + 4));
}
