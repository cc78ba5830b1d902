// One pair of servers serves all the suites, since starting them takes longer than any suite.
import { describe } from 'node:test';
import connections from './connections.js';
import logTables from './log-tables.js';
import safety from './safety.js';
import sets from './sets.js';
import { startServers } from './support.js';
import values from './values.js';
import warehouses from './warehouses.js';

const SUITES = { connections, logTables, safety, sets, values, warehouses };

for (const server of await startServers()) {
  for (const [name, suite] of Object.entries(SUITES)) {
    describe(`${server.type} ${name}`, { timeout: 300_000 }, () => suite(server));
  }
}
