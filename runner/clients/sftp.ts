import { posix } from 'node:path';
import { promisify } from 'node:util';
import type { Client, ConnectConfig, FileEntryWithStats, SFTPWrapper, Stats } from 'ssh2';
import { failed, messageOf } from '../errors.js';
import type { FileRef } from '../files/file-ref.js';
import { readWholeFile, writeWholeFile } from '../files/operations.js';
import { resolveFile } from '../files/resolve.js';
import { choice, expanded, expandedInteger, flag, group, parsed } from '../kettle/settings.js';
import type { RunOptions } from '../options.js';
import { password } from './settings.js';
import { openSocket } from './tunnel.js';

const CHUNK_BYTES = 256 * 1024;
const KEEP_ALIVE_MS = 30_000;

export const sftpServer = group({
  host: expanded('servername'),
  port: expandedInteger('serverport', 22),
  user: expanded('username'),
  password: password('password'),
  usesKey: flag('usekeyfilename'),
  keyFile: expanded('keyfilename'),
  passphrase: password('keyfilepass'),
  compression: choice('compression', ['none', 'zlib'], 'none'),
  proxy: group({
    kind: choice('proxyType', ['HTTP', 'SOCKS5'], 'HTTP'),
    host: expanded('proxyHost'),
    port: expandedInteger('proxyPort', 0),
    user: expanded('proxyUsername'),
    password: password('proxyPassword'),
  }),
});

export const remoteFolder = parsed('sftpdirectory', (name, variables) => {
  const path = posix.normalize(variables.expand(name).replaceAll('\\', '/'));
  return path.replace(/(?<=.)\/$/, '');
});

type Server = ReturnType<typeof sftpServer.read>;
type Done<T> = (error?: Error | null, value?: T) => void;

export const SFTP_LIMITS = ["As in Kettle, the server's host key is not checked."];

/** Logs in, does the work and logs out. */
export async function withSftp<T>(
  server: Server,
  { options, signal }: { options: RunOptions; signal: AbortSignal },
  work: (session: SftpSession) => Promise<T>,
): Promise<T> {
  const { host, port, user } = server;
  if (host === '' || user === '') throw failed('the server name and the user name must be set');
  const login = await loginFor(server, options);
  const { default: ssh2 } = await import('ssh2');
  const client = new ssh2.Client();
  const lost = new Promise<never>((_, reject) => {
    client.on('error', reject).on('close', () => reject(new Error('the connection was closed')));
  });
  let socket;
  try {
    socket = await openSocket({ host, port }, server.proxy, signal);
    const sftp = await Promise.race([lost, connect(client, { ...login, sock: socket })]);
    return await work(new SftpSession(sftp, client));
  } catch (error) {
    signal.throwIfAborted();
    throw failed(`SFTP as ${user} at ${host}:${port}: ${messageOf(error)}`);
  } finally {
    client.end();
    socket?.destroySoon();
  }
}

async function loginFor(server: Server, options: RunOptions): Promise<ConnectConfig> {
  const { user: username, password, usesKey, keyFile, passphrase, compression } = server;
  if (usesKey && keyFile === '') throw failed('a key file is asked for, but it has no name');
  return {
    username,
    password,
    tryKeyboard: true,
    privateKey: usesKey ? await readWholeFile(resolveFile(keyFile, options)) : undefined,
    passphrase,
    algorithms: { compress: compression === 'zlib' ? ['zlib@openssh.com', 'zlib'] : ['none'] },
    keepaliveInterval: KEEP_ALIVE_MS,
  };
}

async function connect(client: Client, config: ConnectConfig): Promise<SFTPWrapper> {
  client.on('keyboard-interactive', (_name, _help, _language, prompts, answer) => {
    answer(prompts.map(() => config.password ?? ''));
  });
  await new Promise<void>((resolve) => client.once('ready', resolve).connect(config));
  return promisify(client.sftp.bind(client))();
}

/** Paths are the server's: absolute, or from the user's home folder. Calls must not overlap. */
class SftpSession {
  readonly #sftp: SFTPWrapper;
  #loss?: Error;
  #waiting?: Done<never>;

  constructor(sftp: SFTPWrapper, client: Client) {
    this.#sftp = sftp;
    // The library never answers a call that is made after the connection has gone.
    const lose = (error = new Error('the connection was closed')) => {
      this.#loss ??= error;
      this.#waiting?.(this.#loss);
    };
    sftp.on('error', lose).on('close', () => lose());
    client.on('error', lose).on('close', () => lose());
  }

  async isFolder(path: string): Promise<boolean> {
    const stat = this.#call<Stats>('find', path, (done) => this.#sftp.stat(path, done));
    return (await stat.catch(() => undefined))?.isDirectory() ?? false;
  }

  /** Makes missing parents too. */
  async makeFolder(path: string): Promise<void> {
    if (await this.isFolder(path)) return;
    if (posix.dirname(path) !== path) await this.makeFolder(posix.dirname(path));
    await this.#call('make the folder', path, (done) => this.#sftp.mkdir(path, done));
  }

  async fileNames(folder: string): Promise<string[]> {
    const listed = await this.#call<FileEntryWithStats[]>('list', folder, (done) =>
      this.#sftp.readdir(folder, done),
    );
    const names = listed.filter(({ attrs }) => !attrs.isDirectory()).map((one) => one.filename);
    const escaping = names.find((name) => name.split(/[/\\]/).includes('..'));
    if (escaping) throw failed(`the server lists ${escaping}, which lies outside its folder`);
    return names.sort();
  }

  async delete(path: string): Promise<void> {
    await this.#call('delete', path, (done) => this.#sftp.unlink(path, done));
  }

  /** The file gets its name only when it is complete. */
  download(path: string, target: FileRef): Promise<void> {
    return this.#withHandle(path, 'r', (handle) =>
      writeWholeFile(target, this.#chunks(path, handle)),
    );
  }

  async upload(source: FileRef, path: string): Promise<void> {
    const content = await source.read();
    try {
      await this.#withHandle(path, 'w', async (handle) => {
        let position = 0;
        for await (const chunk of content as AsyncIterable<Buffer>) {
          await this.#call('write', path, (done) =>
            this.#sftp.write(handle, chunk, 0, chunk.length, position, done),
          );
          position += chunk.length;
        }
      });
    } finally {
      content.destroy();
    }
  }

  async *#chunks(path: string, handle: Buffer): AsyncGenerator<Buffer> {
    const buffer = Buffer.alloc(CHUNK_BYTES);
    for (let position = 0; ;) {
      const size = await this.#call<number>('read', path, (done) =>
        this.#sftp.read(handle, buffer, 0, buffer.length, position, done),
      );
      if (size === 0) return;
      yield buffer.subarray(0, size);
      position += size;
    }
  }

  /** After a failure the session ends, and that frees the handle. */
  async #withHandle(path: string, mode: 'r' | 'w', use: (handle: Buffer) => Promise<void>) {
    const handle = await this.#call<Buffer>('open', path, (done) =>
      this.#sftp.open(path, mode, done),
    );
    await use(handle);
    await this.#call('close', path, (done) => this.#sftp.close(handle, done));
  }

  #call<T>(action: string, path: string, start: (done: Done<T>) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      const done: Done<T> = (error, value) => {
        if (error) reject(failed(`cannot ${action} ${path}: ${error.message}`));
        else resolve(value as T);
      };
      this.#waiting = done;
      if (this.#loss) done(this.#loss);
      else start(done);
    });
  }
}
