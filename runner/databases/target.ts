import { failed, SamovarError, toFailure, unsupported } from '../errors.js';
import {
  findConnection,
  findDataSource,
  type ConnectionDefinition,
} from '../kettle/connections.js';
import { decryptPassword } from '../kettle/passwords.js';
import { sameName } from '../kettle/transformation.js';
import type { Variables } from '../kettle/variables.js';
import type { XmlElement } from '../kettle/xml.js';
import type { RunOptions } from '../options.js';
import { refuseUnbuiltOptions } from './driver-options.js';
import { parseDatabaseUrl, parseOptions, type Address, type Protocol } from './urls.js';

/** Where a connection's name is looked up. */
export interface ConnectionScope {
  /** The `<transformation>` or `<job>`. */
  root: XmlElement;
  variables: Variables;
  options: RunOptions;
}

/** What Kettle's Advanced tab says of a connection. */
export interface Traits {
  hasBooleans: boolean;
  hasTimestamps: boolean;
  quotesAll: boolean;
  forcedCase?: 'lower' | 'upper';
  keepsReservedCase: boolean;
  preferredSchema: string;
  connectSql: string;
  /** SQL Server's `schema..table`. */
  doubleDot: boolean;
  /** Whether Oracle's NUMBER(38) is a BigNumber. */
  strictBigNumbers: boolean;
}

/** A connection with its variables, JNDI name and override resolved. */
export interface Target extends Required<Omit<Address, 'options'>> {
  name: string;
  /** By lower-case name. */
  options: ReadonlyMap<string, string>;
  traits: Traits;
}

export const PROTOCOLS = new Map<string, Protocol>([
  ['POSTGRESQL', 'postgres'],
  ['REDSHIFT', 'postgres'],
  ['GREENPLUM', 'postgres'],
  ['MYSQL', 'mysql'],
  ['MARIADB', 'mysql'],
  ['ORACLE', 'oracle'],
  ['MSSQL', 'sqlserver'],
  ['MSSQLNATIVE', 'sqlserver'],
]);

const USUAL_PORTS = { postgres: '5432', mysql: '3306', oracle: '1521', sqlserver: '' };

/** Stands in for a connection that only an override supplies. */
const UNWRITTEN: ConnectionDefinition = {
  ...{ type: '', access: 'Native', server: '', port: '', database: '', username: '', password: '' },
  attributes: new Map([
    ['SUPPORTS_BOOLEAN_DATA_TYPE', 'Y'],
    ['SUPPORTS_TIMESTAMP_DATA_TYPE', 'Y'],
  ]),
};

export function resolveTarget(name: string, scope: ConnectionScope): Target {
  if (name === '') throw failed('it names no database connection');
  try {
    return resolve(name, scope);
  } catch (error) {
    const { code, cause, ...place } = toFailure(error);
    throw new SamovarError(code, `connection "${name}": ${cause}`, place);
  }
}

/** Refuses a connection that can never work. What may be there by the time it runs passes. */
export function validateConnection(name: string, scope: ConnectionScope): void {
  try {
    resolveTarget(name, scope);
  } catch (error) {
    if (toFailure(error).code !== 'Failed') throw error;
  }
}

/** The names in `options.connections` that are none of those used. */
export function unmatchedOverrides(options: RunOptions, used: Iterable<string>): string[] {
  const names = [...used];
  const overridden = Object.keys(options.connections ?? {});
  return overridden.filter((override) => !names.some((name) => sameName(name, override)));
}

function resolve(name: string, { root, variables, options }: ConnectionScope): Target {
  const override = Object.entries(options.connections ?? {}).find(([key]) => sameName(key, name));
  const definition = findConnection(name, root, variables) ?? (override && UNWRITTEN);
  if (!definition) throw failed('neither the file nor shared.xml defines it');
  if (options.strictConnections && !override && !sameName(definition.access, 'JNDI')) {
    throw unsupported('connections are strict, and neither an override nor JNDI supplies it');
  }
  const address = override ? parseDatabaseUrl(override[1]) : addressOf(definition, variables);
  const allOptions = [...extraOptions(definition, address.protocol, variables), ...address.options];
  const driverOptions = new Map(allOptions.map(([key, value]) => [key.toLowerCase(), value]));
  refuseUnbuiltOptions(address.protocol, driverOptions);
  const ownPassword = () => variables.expand(decryptPassword(definition.password));
  const target = {
    ...address,
    name,
    host: address.host || 'localhost',
    port: /^(-1|0)?$/.test(address.port) ? USUAL_PORTS[address.protocol] : address.port,
    user: address.user ?? variables.expand(definition.username),
    password: decryptPassword(address.password ?? (address.user ? '' : ownPassword())),
    options: driverOptions,
    traits: traitsOf(definition, variables),
  };
  for (const part of [target.host, target.port, target.database, target.user]) requireSet(part);
  if (!/^\d{0,5}$/.test(target.port)) throw failed(`"${target.port}" is not a port`);
  return target;
}

function addressOf(definition: ConnectionDefinition, variables: Variables): Address {
  const { type, access, attributes } = definition;
  const expand = (text: string) => variables.expand(text).trim();
  const protocol = PROTOCOLS.get(type);
  if (!protocol && type !== 'GENERIC')
    throw unsupported(`the database type ${type} is not supported`);
  for (const code of ['IS_CLUSTERED', 'MSSQLUseIntegratedSecurity']) {
    if (/^(y|true)$/i.test(attributes.get(code) ?? ''))
      throw unsupported(`${code} is not supported`);
  }
  if (sameName(access, 'JNDI')) {
    const source = findDataSource(requireSet(expand(definition.database)), variables);
    const address = parseDatabaseUrl(source.url);
    return {
      ...address,
      user: address.user ?? source.user,
      password: address.password ?? source.password,
    };
  }
  if (!sameName(access, 'Native')) throw unsupported(`${access} access is not supported`);
  if (!protocol) {
    const url = expand(attributes.get('CUSTOM_URL') ?? '');
    return parseDatabaseUrl(requireSet(url.replace(/password=[^&;]*/i, '')) && url);
  }
  // Kettle pastes the name into a URL, so people add driver options to it.
  const [, database, options] = /^([^?;]*)(.*)$/s.exec(expand(definition.database))!;
  const [host, port] = [expand(definition.server), expand(definition.port)];
  return { protocol, host, port, database, options: parseOptions(options) };
}

function requireSet(text: string): string {
  const name = /\$\{([\w.-]+)\}/.exec(text)?.[1];
  if (name !== undefined) throw failed(`the variable ${name} is not set`);
  return text;
}

function extraOptions(
  { type, attributes }: ConnectionDefinition,
  protocol: Protocol,
  variables: Variables,
): [string, string][] {
  if (type !== 'GENERIC' && PROTOCOLS.get(type) !== protocol) return [];
  const prefix = `EXTRA_OPTION_${type}.`;
  return [...attributes]
    .filter(([code, value]) => code.startsWith(prefix) && !['', '><EMPTY><'].includes(value))
    .map(([code, value]) => [code.slice(prefix.length), variables.expand(value)]);
}

function traitsOf({ attributes }: ConnectionDefinition, variables: Variables): Traits {
  const isOn = (code: string, fallback = 'N') => sameName(attributes.get(code) || fallback, 'Y');
  const forcesUpper = isOn('FORCE_IDENTIFIERS_TO_UPPERCASE') ? 'upper' : undefined;
  return {
    hasBooleans: isOn('SUPPORTS_BOOLEAN_DATA_TYPE'),
    hasTimestamps: isOn('SUPPORTS_TIMESTAMP_DATA_TYPE'),
    quotesAll: isOn('QUOTE_ALL_FIELDS'),
    forcedCase: isOn('FORCE_IDENTIFIERS_TO_LOWERCASE') ? 'lower' : forcesUpper,
    keepsReservedCase: isOn('PRESERVE_RESERVED_WORD_CASE', 'Y'),
    preferredSchema: variables.expand(attributes.get('PREFERRED_SCHEMA_NAME') ?? ''),
    connectSql: variables.expand(attributes.get('SQL_CONNECT') ?? ''),
    doubleDot: isOn('MSSQL_DOUBLE_DECIMAL_SEPARATOR'),
    strictBigNumbers: isOn('STRICT_NUMBER_38_INTERPRETATION'),
  };
}
