import { after } from 'node:test';
import { xml } from '../support/kettle-xml.js';
import { runKtr } from '../support/run.js';
import { startMariadb, startPostgres } from '../support/servers.js';

/** A `<connection>` to a server. `attributes` is `{code: value}`. */
export function connectionTo(server, { attributes = {}, ...tags } = {}) {
  const attribute = Object.entries(attributes).map(([code, value]) => ({ code, attribute: value }));
  return {
    ...{ name: 'db', type: server.type, access: 'Native', server: server.host, port: server.port },
    ...{ database: server.database, username: server.user, password: server.password },
    attributes: { attribute },
    ...tags,
  };
}

function withHelpers(server, type, scheme) {
  let tables = 0;
  const self = {
    ...server,
    type,
    isPostgres: type === 'POSTGRESQL',
    jdbcUrl: `jdbc:${scheme}://${server.host}:${server.port}/${server.database}`,
    /** Creates a table with a new name, and gives the name. */
    async table(columns, values) {
      const name = `t${++tables}`;
      await server.query(`CREATE TABLE ${name} (${columns})`);
      if (values) await server.query(`INSERT INTO ${name} VALUES ${values}`);
      return name;
    },
    /** Each row as its cells joined by `|`. */
    async lines(sql) {
      return (await server.query(sql)).map((row) => row.join('|'));
    },
    contents: (table) => self.lines(`SELECT * FROM ${table} ORDER BY 1, 2`),
    /** Runs a transformation that has the connection `db`. */
    run: (transformation, settings) =>
      runKtr({ connection: connectionTo(self), ...transformation }, settings),
  };
  return self;
}

/** Starts both servers, until the tests end. */
export async function startServers() {
  const [postgres, mariadb] = await Promise.all([startPostgres(), startMariadb()]);
  after(() => Promise.all([postgres.stop(), mariadb.stop()]));
  return [
    withHelpers(postgres, 'POSTGRESQL', 'postgresql'),
    withHelpers(mariadb, 'MYSQL', 'mysql'),
  ];
}

/** A .kjb whose entries follow START one after another, on success. */
export function kjb(entries, tags) {
  const entry = [{ name: 'START', type: 'SPECIAL', start: true }, ...entries];
  const hop = entries.map(({ name }, index) => ({
    ...{ from: entry[index].name, to: name, from_nr: 0, to_nr: 0 },
    ...{ enabled: true, evaluation: true, unconditional: index === 0 },
  }));
  return xml({ job: { name: 'job', ...tags, entries: { entry }, hops: { hop } } });
}

export function tableInput(sql, tags) {
  return { name: 'Read', type: 'TableInput', connection: 'db', sql, ...tags };
}

export function tableOutput(table, tags) {
  const settings = { connection: 'db', table, commit: 1000, use_batch: true };
  return { name: 'Write', type: 'TableOutput', ...settings, ...tags };
}
