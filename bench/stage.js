import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { startMariadb, startNats, startPostgres } from '../test/support/servers.js';
import { makeData } from './make-data.js';

/** The data and the servers that workloads need, each made when it is first asked for. */
export class Stage {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'samovar-bench-'));
  #servers = new Map();

  data(rows) {
    const folder = path.join(this.folder, `data-${rows}`);
    if (!fs.existsSync(folder)) makeData(folder, rows);
    return folder;
  }

  emptyFolder(name) {
    const folder = path.join(this.folder, name);
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder);
    return folder;
  }

  file(name, content) {
    fs.writeFileSync(path.join(this.folder, name), content);
    return path.join(this.folder, name);
  }

  postgres() {
    return this.#server('postgres', () => startPostgres({ durable: true }));
  }

  mariadb() {
    return this.#server('mariadb', startMariadb);
  }

  nats() {
    return this.#server('nats', startNats);
  }

  #server(name, start) {
    if (!this.#servers.has(name)) this.#servers.set(name, start());
    return this.#servers.get(name);
  }

  async close() {
    for (const server of this.#servers.values()) await (await server).stop();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
