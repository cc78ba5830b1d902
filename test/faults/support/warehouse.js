import { HOST_ADDRESS } from '../../cluster/support/kubectl.js';
import { connectionTo } from '../../databases/support.js';
import { startPostgres } from '../../support/servers.js';

/** PostgreSQL where pods can reach it, with the `connection` for Kettle files. */
export async function startWarehouse() {
  const server = await startPostgres({ host: HOST_ADDRESS });
  return { ...server, connection: connectionTo({ ...server, type: 'POSTGRESQL' }) };
}
