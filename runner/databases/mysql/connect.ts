import { once } from 'node:events';
import { isIP } from 'node:net';
import mysql, { type Connection, type SslOptions } from 'mysql2';
import { CONNECT_TIMEOUT_MS, isOptionOn, tlsMode, tlsSettings } from '../driver-options.js';
import type { Target } from '../target.js';

export async function connectClient(target: Target): Promise<Connection> {
  const { options } = target;
  const secure = isOptionOn(options, 'verifyservercertificate') ? 'verify-ca' : 'require';
  const isRequired = isOptionOn(options, 'usessl') || isOptionOn(options, 'requiressl');
  const optional = options.has('usessl') ? 'disable' : 'prefer';
  const mode = tlsMode(options, isRequired ? secure : optional);
  if (mode === 'disable') return open(target);
  // For an address, the driver would match the certificate against "localhost".
  if (mode === 'verify-full' && isIP(target.host)) {
    throw new Error('to verify the identity of a MySQL server, give its name and not its address');
  }
  try {
    const ssl = { ...tlsSettings(options, mode), verifyIdentity: mode === 'verify-full' };
    return await open(target, ssl as SslOptions);
  } catch (error) {
    const wantsPlain = /^HANDSHAKE_.*SSL/.test((error as { code?: string }).code ?? '');
    if (mode !== 'prefer' || !wantsPlain) throw error;
    return open(target);
  }
}

async function open(target: Target, ssl?: SslOptions): Promise<Connection> {
  const { host, user, password, database, options } = target;
  const connection = mysql.createConnection({
    ...{ host, port: Number(target.port), user, password, database, ssl },
    // Text travels as full Unicode whatever characterEncoding says; the server converts it.
    charset: 'UTF8MB4_GENERAL_CI',
    compress: isOptionOn(options, 'usecompression'),
    multipleStatements: isOptionOn(options, 'allowmultiqueries'),
    connectTimeout: Number(options.get('connecttimeout')) || CONNECT_TIMEOUT_MS,
    flags: ['-LOCAL_FILES', '-IGNORE_SPACE'],
    keepAliveInitialDelay: 60_000,
    ...{ rowsAsArray: true, dateStrings: true, jsonStrings: true, supportBigNumbers: true },
  });
  // The session listens too. This keeps an error from going unheard before it exists.
  connection.on('error', () => undefined);
  try {
    await once(connection, 'connect');
  } catch (error) {
    connection.destroy();
    throw error;
  }
  return connection;
}

/** What the JDBC driver sets: too long a value is an error, and a slow reader is not dropped. */
export function sessionSettings({ options }: Target): string {
  const strict = `sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_TRANS_TABLES')`;
  const collation = options.get('connectioncollation');
  const settings = [
    'autocommit = 1',
    'net_write_timeout = 86400',
    isOptionOn(options, 'jdbccomplianttruncation', true) && strict,
    collation && `collation_connection = ${mysql.escape(collation)}`,
    options.get('sessionvariables'),
  ];
  return `SET ${settings.filter(Boolean).join(', ')}`;
}
