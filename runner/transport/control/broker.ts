import type { NatsConnection } from 'nats';
import { connectToNats, type NatsAccess } from '../nats/connect.js';
import { Account, parseCredentials } from './accounts.js';
import { deleteStreams, onNews, RunStore } from './run-store.js';

export interface BrokerSettings {
  url: string;
  /** The text of a `.creds` file: a system user's with `signingKey`, else one for every run. */
  credentials?: string;
  /** With it each namespace has an account of its own. */
  signingKey?: string;
  ca?: string;
}

/** The operator's way to NATS: a connection for each namespace, and credentials for runs. */
export class Broker {
  readonly #settings: BrokerSettings;
  readonly #listeners: ((run: string) => void)[] = [];
  readonly #connections = new Map<string, Promise<NatsConnection>>();

  constructor(settings: BrokerSettings) {
    this.#settings = settings;
  }

  /** The listener gets the id of each run in which a pod says something. */
  onNews(listener: (run: string) => void): void {
    this.#listeners.push(listener);
  }

  async storeOf(namespace: string, run: string): Promise<RunStore> {
    return new RunStore(await this.#connectionOf(namespace), run);
  }

  async deleteStreams(namespace: string, chosen: (name: string) => boolean): Promise<void> {
    await deleteStreams(await this.#connectionOf(namespace), chosen);
  }

  /** New credentials that reach only this namespace's account. */
  async accessFor(namespace: string, user: string): Promise<NatsAccess> {
    const { signingKey, credentials } = this.#settings;
    if (!signingKey) return this.#accessWith(credentials);
    return this.#accessWith(await new Account(signingKey, namespace).issueUser(user));
  }

  async close(): Promise<void> {
    const closing = [...this.#connections.values()].map(async (one) => (await one).close());
    await Promise.allSettled(closing);
  }

  #accessWith(credentials?: string): NatsAccess {
    const { url, ca } = this.#settings;
    return { url, ...(credentials && parseCredentials(credentials)), ...(ca && { tls: { ca } }) };
  }

  /** One that closes is made anew, with its account: the server may have lost its data. */
  #connectionOf(namespace: string): Promise<NatsConnection> {
    const key = this.#settings.signingKey ? namespace : '';
    let connection = this.#connections.get(key);
    if (!connection) {
      connection = this.#connect(namespace);
      this.#connections.set(key, connection);
      const forget = () => this.#connections.delete(key);
      void connection.then((open) => open.closed()).then(forget, forget);
    }
    return connection;
  }

  async #connect(namespace: string): Promise<NatsConnection> {
    const { signingKey, credentials } = this.#settings;
    if (signingKey) {
      const system = await connectToNats(this.#accessWith(credentials), { reconnect: false });
      await new Account(signingKey, namespace).register(system).finally(() => system.close());
    }
    const access = await this.accessFor(namespace, 'operator');
    const connection = await connectToNats(access, { reconnect: false, pingInterval: 10_000 });
    onNews(connection, (run) => this.#listeners.forEach((listener) => listener(run)));
    return connection;
  }
}
