import fs from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import { unsupported } from '../errors.js';
import type { Protocol } from './urls.js';

/** By lower-case name. */
export type DriverOptions = ReadonlyMap<string, string>;

/**
 * JDBC options that change results or security, and are not built. The drivers ignore names that
 * they do not know, and most others only tune Java, so all those pass.
 */
const UNBUILT: Record<Protocol, string[]> = {
  postgres: ['targetServerType', 'kerberosServerName', 'socketFactory', 'sslpasswordcallback'],
  mysql: [
    ...['trustCertificateKeyStoreUrl', 'clientCertificateKeyStoreUrl', 'trustStore', 'keyStore'],
    ...['padCharsWithSpace', 'blobsAreStrings', 'functionsNeverReturnBlobs', 'useAffectedRows'],
    ...['useOldAliasMetadataBehavior', 'socketFactory', 'allowLoadLocalInfile'],
  ],
  oracle: [
    'oracle.net.wallet_location',
    'oracle.net.encryption_client',
    'internal_logon',
    'sslmode',
  ],
  sqlserver: [
    'integratedSecurity',
    'authentication',
    'trustStore',
    'columnEncryptionSetting',
    'sslmode',
  ],
};

export function refuseUnbuiltOptions(protocol: Protocol, options: DriverOptions): void {
  const name = UNBUILT[protocol].find((one) => isOptionOn(options, one.toLowerCase()));
  if (name) throw unsupported(`the driver option ${name} is not supported`);
}

export function isOptionOn(options: DriverOptions, name: string, fallback = false): boolean {
  const value = options.get(name);
  return value === undefined ? fallback : !/^(false|no|0)$/i.test(value);
}

export const CONNECT_TIMEOUT_MS = 30_000;

/** PostgreSQL's names for how much of TLS a connection insists on. */
const TLS_MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
export type TlsMode = (typeof TLS_MODES)[number];

const OTHER_NAMES: Record<string, TlsMode | undefined> = {
  allow: 'prefer',
  disabled: 'disable',
  preferred: 'prefer',
  required: 'require',
  trust: 'require',
  'verify-identity': 'verify-full',
};

export function tlsMode(options: DriverOptions, fallback: TlsMode): TlsMode {
  const given = options.get('sslmode')?.toLowerCase().replace('_', '-') ?? fallback;
  const mode = TLS_MODES.find((one) => one === given) ?? OTHER_NAMES[given];
  if (!mode) throw unsupported(`the sslmode ${given} is not supported`);
  return mode;
}

export function tlsSettings(options: DriverOptions, mode: TlsMode): ConnectionOptions {
  const read = (name: string) => {
    const file = options.get(name);
    return file === undefined ? undefined : fs.readFileSync(file);
  };
  return {
    rejectUnauthorized: mode.startsWith('verify'),
    ca: read('sslrootcert') ?? read('serversslcert'),
    cert: read('sslcert'),
    key: read('sslkey'),
    passphrase: options.get('sslpassword'),
    ...(mode === 'verify-ca' && { checkServerIdentity: () => undefined }),
  };
}
