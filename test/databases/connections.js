import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { ktr, xml } from '../support/kettle-xml.js';
import { freePorts } from '../support/processes.js';
import { folderWith, samovar } from '../support/run.js';
import { connectionTo, kjb, tableInput } from './support.js';

/** What Kettle's `encr` prints for a password. */
function encrypted(password) {
  const number = BigInt(`0x${Buffer.from(password).toString('hex')}`);
  return `Encrypted ${(number ^ 933910847463829827159347601486730416058n).toString(16)}`;
}

export default function connectionTests(server) {
  const [ANSWER, steps] = [[['yes']], [tableInput("SELECT 'yes' AS answer")]];
  const attempt = (tags, settings, sql) =>
    server.run(
      { connection: connectionTo(server, tags), steps: sql ? [tableInput(sql)] : steps },
      settings,
    );
  const ask = async (...given) => {
    const outcome = await attempt(...given);
    assert.equal(outcome.failure, undefined);
    return outcome.rows('Read');
  };
  const extra = (options) => {
    const pairs = Object.entries(options).map(([name, value]) => [
      `EXTRA_OPTION_${server.type}.${name}`,
      value,
    ]);
    return { attributes: Object.fromEntries(pairs) };
  };
  const withOptions = (options, sql) => ask(extra(options), {}, sql);
  const declaring = (values) => ({
    parameters: {
      parameter: Object.entries(values).map(([name, value]) => ({ name, default_value: value })),
    },
  });

  test('a password may be Encrypted', async () => {
    assert.deepEqual(await ask({ password: encrypted(server.password) }), ANSWER);
  });

  test('any part may be a variable, and one that is not set is named', async () => {
    const connection = connectionTo(server, {
      ...{ server: '${H}', port: '${P}', database: '${D}', username: '%%U%%', password: '${W}' },
    });
    const values = { H: server.host, P: server.port, D: server.database, U: server.user };
    const info = declaring({ ...values, W: encrypted(server.password) });
    assert.deepEqual((await server.succeed({ connection, info, steps })).rows('Read'), ANSWER);
    assert.match((await server.run({ connection, steps })).failure.cause, /variable H is not set/);
  });

  test('a generic connection takes a JDBC URL', async () => {
    const generic = { type: 'GENERIC', server: '', port: '', database: '' };
    assert.deepEqual(await ask({ ...generic, attributes: { CUSTOM_URL: server.jdbcUrl } }), ANSWER);
  });

  test('JNDI names come from jdbc.properties, and pass when connections are strict', async () => {
    const source = { url: server.jdbcUrl, user: server.user, password: server.password };
    const lines = Object.entries(source).map(([key, value]) => `sales/${key}=${value}\r\n`);
    const info = declaring({ KETTLE_JNDI_ROOT: folderWith({ 'jdbc.properties': lines.join('') }) });
    const using = (database) => {
      const connection = { name: 'db', type: server.type, access: 'JNDI', database };
      return server.run({ connection, info, steps }, { options: { strictConnections: true } });
    };
    assert.deepEqual((await using('sales')).rows('Read'), ANSWER);
    assert.match(
      (await using('stock')).failure.cause,
      /JNDI name "stock" is not in .*jdbc.properties/,
    );
  });

  test('shared.xml wins over the file', async () => {
    const shared = `\ufeff${xml({ sharedobjects: { connection: connectionTo(server) } })}`;
    const file = path.join(folderWith({ 'shared.xml': shared }), 'shared.xml');
    const connection = connectionTo(server, { database: 'stale' });
    const outcome = await server.succeed({
      connection,
      info: { shared_objects_file: file },
      steps,
    });
    assert.deepEqual(outcome.rows('Read'), ANSWER);
  });

  test('SQL on connect and the preferred schema apply', async () => {
    const attributes = {
      SQL_CONNECT: "CREATE TEMPORARY TABLE made (a text);\nINSERT INTO made VALUES ('yes');",
    };
    assert.deepEqual(await ask({ attributes }, {}, 'SELECT a FROM made'), ANSWER);
    await server.query('CREATE SCHEMA preferred; CREATE TABLE preferred.t (answer text)');
    const connection = connectionTo(server, { attributes: { PREFERRED_SCHEMA_NAME: 'preferred' } });
    await server.succeed({
      connection,
      steps: [...steps, { name: 'Write', type: 'TableOutput', connection: 'db', table: 't' }],
    });
    assert.equal(await server.count('preferred.t'), 1);
  });

  test('TLS is used where offered, and certificates are checked on request', async () => {
    const sql = server.isPostgres
      ? "SELECT COALESCE(version, 'none') FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
      : "SELECT IF(variable_value = '', 'none', variable_value) FROM information_schema.session_status WHERE variable_name = 'SSL_VERSION'";
    const trusting = { sslmode: 'verify-ca', sslrootcert: server.certificate };
    assert.match(String(await withOptions({}, sql)), /^TLS/);
    assert.match(String(await withOptions(trusting, sql)), /^TLS/);
    const { failure } = await attempt(extra({ ...trusting, sslmode: 'verify-full' }));
    if (server.isPostgres) assert.equal(failure, undefined);
    else assert.match(failure.cause, /give its name/);
    const plain = server.isPostgres ? { sslmode: 'disable' } : { useSSL: 'false' };
    assert.equal(String(await withOptions(plain, sql)), 'none');
    assert.match((await attempt(extra({ sslmode: 'verify-ca' }))).failure.cause, /self.signed/);
    const misnamed = await attempt({
      ...extra({ ...trusting, sslmode: 'verify-full' }),
      server: 'localhost',
    });
    assert.match(misnamed.failure.cause, /does not match/);
  });

  test('a driver option that is not built is refused by name', async () => {
    const refusal = { code: 'Unsupported', message: /socketFactory/ };
    await assert.rejects(attempt(extra({ socketFactory: 'com.example.Factory' })), refusal);
  });

  if (server.isPostgres) {
    test('stringtype=unspecified lets text meet any column', async () => {
      const table = await server.table('answer boolean');
      const write = { name: 'Write', type: 'TableOutput', connection: 'db', table };
      const load = (options) =>
        server.run({ connection: connectionTo(server, extra(options)), steps: [...steps, write] });
      assert.match((await load({})).failure.cause, /boolean.*character varying/);
      await load({ stringtype: 'unspecified' });
      assert.deepEqual(await server.lines(`SELECT * FROM ${table}`), ['true']);
    });
  } else {
    test("MySQL's driver options decide how values are read", async () => {
      const table = await server.table(
        'zero date, flag tinyint(1), at datetime',
        "('0000-00-00', 5, '2024-06-01 12:00')",
      );
      const read = (options, column) => withOptions(options, `SELECT ${column} FROM ${table}`);
      assert.match(
        (await attempt({}, {}, `SELECT zero FROM ${table}`)).failure.cause,
        /convertToNull/,
      );
      assert.deepEqual(await read({ zeroDateTimeBehavior: 'convertToNull' }, 'zero'), [[null]]);
      assert.equal(String(await read({}, 'flag')), 'true');
      assert.equal(String(await read({ tinyInt1isBit: 'false' }, 'flag')), '5');
      assert.match(String(await read({ serverTimezone: 'Asia/Shanghai' }, 'at')), /04:00:00/);
      assert.match(String(await read({ serverTimezone: 'GMT%2B8' }, 'at')), /04:00:00/);
      const tuning = { characterEncoding: 'gbk', useCompression: 'true', useCursorFetch: 'true' };
      assert.deepEqual(await read(tuning, "'数据😀'"), [['数据😀']]);
      const attributes = { SQL_CONNECT: 'SET character_set_results = gbk' };
      assert.deepEqual(await ask({ attributes }, {}, "SELECT '数据'"), [['数据']]);
    });
  }

  test('an override replaces even the type, and strict connections need one', async () => {
    const foreign = { type: 'DB2', database: 'stale' };
    const options = { strictConnections: true, connections: { DB: server.url } };
    assert.deepEqual(await ask(foreign, { options }), ANSWER);
    await assert.rejects(attempt(foreign), /type DB2 is not supported/);
    const strict = attempt({}, { options: { strictConnections: true } });
    await assert.rejects(strict, /connections are strict/);
  });

  test('on the command line, an override reaches the files that a job calls, or is an error', async () => {
    const filename = '${Internal.Job.Filename.Directory}/child.ktr';
    const cwd = folderWith({
      'child.ktr': ktr({ connection: connectionTo(server, { database: 'stale' }), steps }),
      'main.kjb': kjb([
        { name: 'Child', type: 'TRANS', specification_method: 'filename', filename },
      ]),
    });
    const run = (file, name) =>
      samovar(['run', file, '--connection', `${name}=${server.url}`], { cwd });
    assert.equal((await run('main.kjb', 'db')).code, 0);
    for (const file of ['main.kjb', 'child.ktr']) {
      const { code, output } = await run(file, 'bd');
      assert.notEqual(code, 0);
      assert.match(output, /override "bd" matches no connection; there are: db/);
      assert.ok(!output.includes(server.password));
    }
  });

  test('no error or log line holds a password', async () => {
    const [closed] = await freePorts(1);
    const password = 'wrong/p@ss word';
    const overriding = (db) => attempt({}, { options: { connections: { db } } });
    const outcomes = [
      await attempt({ password }),
      await attempt({ password, port: closed }),
      await overriding(server.url.replace(server.password, encodeURIComponent(password))),
      await overriding(server.url.replace(server.password, password)),
      await overriding(`${server.user}:${password}@${server.host}`).catch((error) => ({
        failure: { cause: error.message },
        log: error.stack,
      })),
      await attempt({}, {}, `SELECT * FROM "${server.password}"`),
    ];
    for (const { failure, log } of outcomes) {
      assert.match(failure.cause, /^connection "db": /);
      assert.doesNotMatch(JSON.stringify(failure) + log, /wrong|ss.word|etl-password/);
    }
  });
}
