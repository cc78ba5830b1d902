import { createHmac } from 'node:crypto';
import * as jwt from '@nats-io/jwt';
import { Codec } from '@nats-io/nkeys/lib/codec.js';
import { Prefix } from '@nats-io/nkeys';
import type { NatsConnection } from 'nats';

const UNLIMITED = -1;
const CONNECTION_LIMITS = { subs: UNLIMITED, data: UNLIMITED, payload: UNLIMITED, conn: UNLIMITED };
const JETSTREAM_LIMITS = {
  mem_storage: UNLIMITED,
  disk_storage: UNLIMITED,
  streams: UNLIMITED,
  consumer: UNLIMITED,
};

export interface ServerKeys {
  /** The seed of the NATS operator, which signs accounts. */
  signingKey: string;
  /** A user of the system account, who may add accounts. */
  credentials: string;
  /** The part of the server's configuration that trusts them. It holds no private key. */
  serverConfig: string;
}

/** All that a new NATS server in operator mode needs. */
export async function generateServerKeys(): Promise<ServerKeys> {
  const operator = jwt.createOperator();
  const system = jwt.createAccount();
  const systemId = system.getPublicKey();
  const operatorToken = await jwt.encodeOperator('samovar', operator, { system_account: systemId });
  const limits = CONNECTION_LIMITS;
  const systemToken = await jwt.encodeAccount('SYS', system, { limits }, { signer: operator });
  return {
    signingKey: Buffer.from(operator.getSeed()).toString(),
    credentials: await issueUser('operator', system),
    serverConfig: [
      `operator: ${operatorToken}`,
      `system_account: ${systemId}`,
      `resolver_preload { ${systemId}: ${systemToken} }\n`,
    ].join('\n'),
  };
}

/** The NATS account of one namespace. Its key derives from the signing key, so none is stored. */
export class Account {
  readonly #name: string;
  readonly #signer: jwt.KeyPair;
  readonly #key: jwt.KeyPair;

  constructor(signingKey: string, namespace: string) {
    const seed = Buffer.from(signingKey.trim());
    const entropy = createHmac('sha256', seed).update(`account/v1/${namespace}`).digest();
    this.#name = `samovar-${namespace}`;
    this.#signer = jwt.fromSeed(seed);
    this.#key = jwt.fromSeed(Codec.encodeSeed(Prefix.Account, entropy));
  }

  /** Makes the account known to the server. It is safe to repeat. */
  async register(system: NatsConnection): Promise<void> {
    const limits = { ...CONNECTION_LIMITS, ...JETSTREAM_LIMITS };
    const signer = this.#signer;
    const token = await jwt.encodeAccount(this.#name, this.#key, { limits }, { signer });
    const reply = await system.request('$SYS.REQ.CLAIMS.UPDATE', token, { timeout: 10_000 });
    const { error } = reply.json<{ error?: { description: string } }>();
    if (error) throw new Error(`NATS refused the account ${this.#name}: ${error.description}`);
  }

  /** Gives the text of a `.creds` file. */
  issueUser(name: string): Promise<string> {
    return issueUser(name, this.#key);
  }
}

async function issueUser(name: string, account: jwt.KeyPair): Promise<string> {
  const user = jwt.createUser();
  return Buffer.from(jwt.fmtCreds(await jwt.encodeUser(name, user, account), user)).toString();
}

export function parseCredentials(text: string): { jwt: string; seed: string } {
  const [token, seed] = [...text.matchAll(/^-+BEGIN .*-\s+(\S+)/gm)].map((match) => match[1]);
  if (!seed) throw new Error('the NATS credentials are not a .creds file, with a JWT and a seed');
  return { jwt: token, seed };
}
