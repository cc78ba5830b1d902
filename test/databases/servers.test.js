// One pair of servers serves all the suites, since starting them takes longer than any suite.
import { describe } from 'node:test';
import logTables from './log-tables.js';
import { startServers } from './support.js';

const SUITES = { logTables };

for (const server of await startServers()) {
  for (const [name, suite] of Object.entries(SUITES)) {
    describe(`${server.type} ${name}`, () => suite(server));
  }
}
