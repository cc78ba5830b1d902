import { once } from 'node:events';
import net from 'node:net';
import pg from 'pg';
import { messageOf } from '../../errors.js';
import { findZone } from '../../values/calendar.js';
import { formatOffset } from '../../values/zones.js';
import { CONNECT_TIMEOUT_MS, isOptionOn, tlsMode, tlsSettings } from '../driver-options.js';
import type { Target } from '../target.js';

const CANCEL_REQUEST = 80877102;
const CANCEL_TIMEOUT_MS = 2000;

export async function connectClient(target: Target): Promise<pg.Client> {
  const { options } = target;
  const validates = !options.get('sslfactory')?.endsWith('NonValidatingFactory');
  const secure = validates ? 'verify-full' : 'require';
  const mode = tlsMode(options, isOptionOn(options, 'ssl') ? secure : 'prefer');
  try {
    return await open(target, mode !== 'disable' && tlsSettings(options, mode));
  } catch (error) {
    const wantsPlain = /does not support SSL|no pg_hba.conf entry/.test(messageOf(error));
    if (mode !== 'prefer' || !wantsPlain) throw error;
    return open(target, false);
  }
}

async function open(target: Target, ssl: pg.ClientConfig['ssl']): Promise<pg.Client> {
  const { host, user, options } = target;
  const seconds = Number(options.get('connecttimeout') ?? options.get('logintimeout'));
  const client = new pg.Client({
    host,
    port: Number(target.port),
    user,
    database: target.database || user,
    // As a function, an empty password does not send pg looking in the environment.
    password: () => target.password,
    ssl,
    options: options.get('options'),
    application_name: options.get('applicationname') ?? 'samovar',
    connectionTimeoutMillis: seconds * 1000 || CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 60_000,
  });
  // The session listens too. This keeps an error from going unheard before it exists.
  client.on('error', () => undefined);
  try {
    await client.connect();
    await client.query(sessionSettings(target).join('; '));
  } catch (error) {
    client.connection.stream.destroy();
    throw error;
  }
  return client;
}

/** What JDBC sets. The time zone is the process's, so that SQL and rows agree on the date. */
function sessionSettings({ options }: Target): string[] {
  const { id, fixedOffset } = findZone();
  const fixed = fixedOffset ? `INTERVAL '${formatOffset(fixedOffset)}' HOUR TO MINUTE` : `'UTC'`;
  const schemas = options.get('currentschema');
  return [
    `SET TIME ZONE ${fixedOffset === undefined ? pg.escapeLiteral(id) : fixed}`,
    `SET DateStyle = 'ISO'`,
    'SET extra_float_digits = 2',
    schemas ? `SELECT set_config('search_path', ${pg.escapeLiteral(schemas)}, false)` : '',
    isOptionOn(options, 'readonly') ? 'SET default_transaction_read_only = on' : '',
  ];
}

/** The protocol's CancelRequest, which goes on a connection of its own. */
export async function cancelStatement(client: pg.Client): Promise<void> {
  const { processID, secretKey } = client as pg.Client & { processID: number; secretKey: number };
  const request = Buffer.alloc(16);
  [16, CANCEL_REQUEST, processID, secretKey].forEach((word, i) =>
    request.writeInt32BE(word, 4 * i),
  );
  const socket = net.connect(client.port, client.host).resume();
  socket.write(request);
  const signal = AbortSignal.timeout(CANCEL_TIMEOUT_MS);
  await once(socket, 'close', { signal }).finally(() => socket.destroy());
}
