import type { ConnectionAttributes } from 'oracledb';
import { failed } from '../../errors.js';
import { CONNECT_TIMEOUT_MS } from '../driver-options.js';
import type { Target } from '../target.js';

/** As in Kettle, the database's name is a SID, `:SID`, `/service` or a whole descriptor. */
function descriptorOf({ host, port, database }: Target): string {
  if (database.startsWith('(')) return database;
  const name = database.replace(/^[:/]/, '');
  if (name === '' || /[()=]/.test(host + name)) {
    throw failed('it needs a host, and a SID, a /service or a descriptor as its database');
  }
  const address = `(ADDRESS=(PROTOCOL=TCP)(HOST=${host})(PORT=${port}))`;
  const kind = database.startsWith('/') ? 'SERVICE_NAME' : 'SID';
  return `(DESCRIPTION=${address}(CONNECT_DATA=(${kind}=${name})))`;
}

export function connectionAttributes(target: Target): ConnectionAttributes {
  return {
    user: target.user,
    password: target.password,
    connectString: descriptorOf(target),
    connectTimeout: Number(target.options.get('logintimeout')) || CONNECT_TIMEOUT_MS / 1000,
    // Minutes between probes of an idle line.
    expireTime: 1,
  };
}
