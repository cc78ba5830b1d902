import { unescape } from 'node:querystring';
import { failed, unsupported } from '../errors.js';

export type Protocol = 'postgres' | 'mysql' | 'oracle' | 'sqlserver';

export interface Address {
  protocol: Protocol;
  host: string;
  /** Empty for the protocol's usual one. */
  port: string;
  /** For Oracle: a SID, `/service`, or a whole descriptor. */
  database: string;
  user?: string;
  password?: string;
  /** Driver options. */
  options: [string, string][];
}

const SCHEMES = new Map<string, Protocol>([
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
  ['redshift', 'postgres'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
  ['oracle', 'oracle'],
  ['sqlserver', 'sqlserver'],
  ['mssql', 'sqlserver'],
]);

const HOST = String.raw`(?:\[(?<ipv6>[^\]]+)\]|(?<host>[^:/?;,@]*))(?::(?<port>\d*))?`;
const ACCOUNT = String.raw`(?:(?<user>[^:/?;]*)(?::(?<password>[^/?]*))?@)?`;
const COMMON_FORM = new RegExp(
  String.raw`^(?://${ACCOUNT}${HOST}(?:/|(?=[?;]|$))|(?!/))(?<database>[^?;@]*)(?<options>[?;].*)?$`,
  's',
);
const ORACLE_FORM = new RegExp(
  String.raw`^thin:(?:(?<user>[^/@]+)/(?<password>.*))?@(?:(?<descriptor>\(.*)|(?://)?${HOST}:?(?<database>[^?]*))$`,
  's',
);

/** Reads a JDBC URL, or one such as `postgres://user:password@host/database`. */
export function parseDatabaseUrl(url: string): Address {
  const [, scheme, rest] = /^(?:jdbc:(?:jtds:)?)?(\w+):(.*)$/is.exec(url.trim()) ?? [];
  // No message may quote the URL, which can hold a password.
  if (scheme === undefined) throw failed('its URL does not begin with a type, such as postgres:');
  const protocol = SCHEMES.get(scheme.toLowerCase());
  if (!protocol) throw unsupported(`the database type ${scheme} is not supported`);
  const isOracleJdbc = protocol === 'oracle' && !rest.startsWith('//');
  const parts = (isOracleJdbc ? ORACLE_FORM : COMMON_FORM).exec(rest)?.groups;
  if (!parts) {
    throw failed(`its URL must name one server, as in ${scheme}://user:password@host:port/name`);
  }
  const options = parseOptions(parts.options ?? '');
  const option = (name: RegExp) => options.find(([key]) => name.test(key))?.[1];
  const database = parts.descriptor ?? option(/^database(name)?$/i) ?? unescape(parts.database);
  const isOracleUrl = protocol === 'oracle' && !isOracleJdbc;
  return {
    protocol,
    host: parts.ipv6 ?? parts.host ?? '',
    port: parts.port ?? '',
    database: isOracleUrl ? (option(/^sid$/i) ?? `/${database}`) : database,
    user: option(/^user(name)?$/i) ?? (parts.user && unescape(parts.user)),
    password: option(/^password$/i) ?? (parts.password && unescape(parts.password)),
    options,
  };
}

/** `?a=1&b=2`, or SQL Server's `;a=1;b={2;3}`. */
export function parseOptions(text: string): [string, string][] {
  if (text.startsWith(';')) {
    const pairs = [...text.matchAll(/;\s*([^=;]+)=(?:\{((?:[^}]|\}\})*)\}|([^;]*))/g)];
    return pairs.map(([, key, braced, bare]) => [key.trim(), bare ?? braced.replaceAll('}}', '}')]);
  }
  return [...text.matchAll(/[?&]([^=&]+)=?([^&]*)/g)].map(([, key, value]) => [
    key,
    unescape(value),
  ]);
}
