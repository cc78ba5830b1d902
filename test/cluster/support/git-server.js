import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';

/** One repository over smart HTTP, behind a password. `commit` writes files and gives the id. */
export async function startGitServer(host) {
  const account = { username: 'reader', password: 'git-pass-phrase' };
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'samovar-git-'));
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args) =>
    execFileSync('git', ['-C', folder, ...identity, ...args])
      .toString()
      .trim();
  git('init', '--quiet', '--initial-branch=main');
  const login = `Basic ${btoa(`${account.username}:${account.password}`)}`;
  const server = http.createServer(async (request, response) => {
    if (request.headers.authorization === login) return serveBackend(folder, request, response);
    response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
  });
  await once(server.listen(0, host), 'listening');
  return {
    account,
    url: `http://${host}:${server.address().port}/.git`,
    commit(files) {
      for (const [name, content] of Object.entries(files)) {
        fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
        fs.writeFileSync(path.join(folder, name), content);
      }
      git('add', '--all');
      git('commit', '--quiet', '--message=Change');
      return git('rev-parse', 'HEAD');
    },
    stop() {
      server.close().closeAllConnections();
      fs.rmSync(folder, { recursive: true });
    },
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
