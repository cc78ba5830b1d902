import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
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
    count: async (table) => Number(await self.lines(`SELECT COUNT(*) FROM ${table}`)),
    /** A query for `id` from 1 to `count`, and a `label` for each. */
    series: (count, label = "CONCAT('v', id)") => {
      const ids = self.isPostgres
        ? `generate_series(1, ${count}) AS id`
        : `(SELECT CAST(seq AS SIGNED) AS id FROM seq_1_to_${count}) AS s`;
      return `SELECT id, ${label} AS label FROM ${ids}`;
    },
    /** Runs a transformation that has the connection `db`. */
    run: (transformation, settings) =>
      runKtr({ connection: connectionTo(self), ...transformation }, settings),
    async succeed(transformation, settings) {
      const outcome = await self.run(transformation, settings);
      assert.equal(outcome.failure, undefined);
      return outcome;
    },
  };
  return self;
}

/** Starts both servers, until the tests end. */
export async function startServers() {
  const [postgres, mariadb] = await Promise.all([
    startPostgres({ tls: true }),
    startMariadb({ tls: true }),
  ]);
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

/** A step that finds rows by `id`, and writes `id` and `label`. */
export function keyed(type, table, { lookup, ...tags } = {}) {
  const key = { name: 'id', field: 'id', condition: '=' };
  const value = [
    { name: 'id', rename: 'id', update: false },
    { name: 'label', rename: 'label', update: true },
  ];
  const values = { Update: value[1], Delete: undefined };
  const own = { table, key, value: type in values ? values[type] : value, ...lookup };
  return { name: 'Write', type, connection: 'db', commit: 100, lookup: own, ...tags };
}

export const SYNCHRONIZES = {
  ...{ operation_order_field: 'flag', order_insert: 'new' },
  ...{ order_update: 'changed', order_delete: 'deleted' },
};

/** Adds an error hop, from the last step to `Rejected`. */
export function withErrorHop(steps) {
  const hops = [...steps.slice(1), { name: 'Rejected' }].map(({ name }, i) => [
    steps[i].name,
    name,
  ]);
  const error = { source_step: steps.at(-1).name, target_step: 'Rejected', is_enabled: true };
  return {
    steps: [...steps, { name: 'Rejected', type: 'Dummy' }],
    hops,
    step_error_handling: { error: { ...error, descriptions_valuename: 'why' } },
  };
}

/** Stands before a server. It counts round trips, and cuts the line once `bytes` have passed. */
export async function startRelay(test, server, bytes = Infinity) {
  const relay = { trips: 0 };
  const listener = net.createServer((client) => {
    const upstream = net.connect(server.port, server.host);
    let lastSpeaker;
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      from.setNoDelay().pipe(to);
      from.on('error', () => to.destroy()).on('close', () => to.end());
      from.on('data', (chunk) => {
        if (from === client && lastSpeaker !== client) relay.trips++;
        lastSpeaker = from;
        if ((bytes -= chunk.length) < 0) for (const socket of [from, to]) socket.destroy();
      });
    }
  });
  await once(listener.listen(0, server.host), 'listening');
  test.after(() => listener.close());
  relay.connection = connectionTo(server, { name: 'relayed', port: listener.address().port });
  return relay;
}
