// No Oracle or SQL Server runs in these tests. They hold the SQL, the binds and the types.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import oracledb from 'oracledb';
import { TYPES } from 'tedious';
import { parameter } from '../../dist/runner/databases/binding.js';
import { createTableSql } from '../../dist/runner/databases/create-table.js';
import { loadDialect } from '../../dist/runner/databases/dialect.js';
import { connectionAttributes } from '../../dist/runner/databases/oracle/connect.js';
import * as oracleSql from '../../dist/runner/databases/oracle/statements.js';
import * as oracleTypes from '../../dist/runner/databases/oracle/types.js';
import { connectionConfiguration } from '../../dist/runner/databases/sqlserver/connect.js';
import * as serverSql from '../../dist/runner/databases/sqlserver/statements.js';
import * as serverTypes from '../../dist/runner/databases/sqlserver/types.js';
import { parseDatabaseUrl } from '../../dist/runner/databases/urls.js';
import { ValueColumn } from '../../dist/runner/rows/column.js';
import { parseBigNumber } from '../../dist/runner/values/big-number.js';
import { createField } from '../../dist/runner/values/types.js';
import { freePorts } from '../support/processes.js';
import { runKtr } from '../support/run.js';
import { tableInput } from './support.js';

const traits = { hasBooleans: true, hasTimestamps: true, keepsReservedCase: true };
const NOON = Date.UTC(2024, 5, 1, 12);
const NOON_NANOS = BigInt(NOON) * 1_000_000n;
const LONG_DECIMAL = '-12345678901234567890.125';

function targetOf(url) {
  const address = parseDatabaseUrl(url);
  const options = new Map(address.options.map(([name, value]) => [name.toLowerCase(), value]));
  return { ...address, options };
}

const columnOf = (name, type, values) => ({
  name,
  field: createField(name, type),
  values: new ValueColumn(values),
});

async function definitions(protocol) {
  const fields = [
    createField('id', 'Integer', { length: 10, precision: 0 }),
    createField('user', 'String', { length: 30 }),
    createField('unit price', 'Number', { length: 9, precision: 2 }),
    createField('at_noon', 'Timestamp'),
  ];
  return createTableSql(await loadDialect(protocol), { traits }, 't', fields).replace(/\s+/g, ' ');
}

/** Each case is a column as the driver describes it, a cell, and the type and value that it gives. */
function assertReads({ resultColumn }, cases) {
  for (const [description, cell, type, value] of cases) {
    const { field, decode } = resultColumn({ name: 'a', colName: 'a', ...description }, traits);
    assert.deepEqual([field.type, String(decode(cell))], [type, String(value)]);
  }
}

const CALL = {
  name: 'sales.total',
  result: createField('total', 'Integer'),
  arguments: [
    { ...parameter('String', 'north'), direction: 'IN' },
    { ...parameter('Number', null), direction: 'OUT' },
  ],
};

describe('Oracle', () => {
  test('a database is a SID, a service or a descriptor', () => {
    const connectString = (url) => connectionAttributes(targetOf(url)).connectString;
    const descriptor = (data) =>
      `(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=db)(PORT=1522))(CONNECT_DATA=(${data})))`;
    assert.equal(connectString('jdbc:oracle:thin:@db:1522:XE'), descriptor('SID=XE'));
    assert.equal(
      connectString('jdbc:oracle:thin:@//db:1522/sales'),
      descriptor('SERVICE_NAME=sales'),
    );
    assert.equal(
      connectString('oracle://me:secret@db:1522/sales'),
      descriptor('SERVICE_NAME=sales'),
    );
    assert.equal(connectString('oracle://db:1522?sid=XE'), descriptor('SID=XE'));
    assert.equal(connectString(`jdbc:oracle:thin:@${descriptor('SID=A')}`), descriptor('SID=A'));
    assert.throws(() => connectString('oracle://db:1522/a)(b'), /needs a host/);
  });

  test('question marks become binds that keep every digit, except in quotes and comments', () => {
    const parameters = [
      parameter('Integer', 2n ** 62n),
      parameter('BigNumber', parseBigNumber(LONG_DECIMAL)),
      parameter('Timestamp', NOON_NANOS + 123_456_000n),
    ];
    const { sql, binds } = oracleSql.bindStatement({
      sql: `f('?', q'[it's ?]', ?, ?, ?) -- ?`,
      parameters,
    });
    assert.equal(
      sql,
      `f('?', q'[it's ?]', :p1, TO_NUMBER(:p2), TO_TIMESTAMP(:p3, 'YYYY-MM-DD HH24:MI:SS.FF')) -- ?`,
    );
    assert.deepEqual(
      binds.map(({ val }) => val),
      [2n ** 62n, '-12345678901234567890125E-3', '2024-06-01 12:00:00.123456'],
    );
  });

  test('a set of rows is one INSERT, with room for the longest text in bytes', () => {
    const { sql, rows, bindDefs } = oracleSql.bindInsert('t', [
      columnOf('a', 'Integer', [1, null]),
      columnOf('b', 'String', ['abc', '上海']),
    ]);
    assert.equal(sql, 'INSERT INTO t (a, b) VALUES (:p1, :p2)');
    assert.deepEqual(rows, [
      [1, 'abc'],
      [null, '上海'],
    ]);
    assert.equal(bindDefs[1].maxSize, 6);
  });

  test('a call returns its result and then its OUT arguments', () => {
    const { sql, binds } = oracleSql.bindCall(CALL);
    assert.equal(
      sql,
      'DECLARE samovar_0 VARCHAR2(32767) := :p1; samovar_1 NUMBER := :p2; samovar_2 NUMBER := :p3; ' +
        'BEGIN samovar_2 := sales.total(samovar_0, samovar_1); ' +
        'OPEN :returned FOR SELECT samovar_2, samovar_1 FROM dual; END;',
    );
    assert.equal(binds[3].dir, oracledb.BIND_OUT);
    assert.equal(oracleSql.bindCall({ name: 'tidy', arguments: [] }).sql, 'BEGIN tidy(); END;');
  });

  test('columns become the types that Kettle gives them', () => {
    const number = (precision, scale) => ({ dbType: oracledb.DB_TYPE_NUMBER, precision, scale });
    assertReads(oracleTypes, [
      [number(10, 0), '12', 'Integer', 12],
      [number(38, 0), '9007199254740993', 'Integer', 9007199254740993n],
      [number(10, 2), '1.25', 'Number', 1.25],
      [number(0, -127), LONG_DECIMAL, 'BigNumber', LONG_DECIMAL],
      [number(0, 0), '3', 'BigNumber', 3],
      [{ dbType: oracledb.DB_TYPE_DATE }, new Date(2024, 5, 1, 12), 'Timestamp', NOON_NANOS],
      [{ dbType: oracledb.DB_TYPE_CLOB }, 'long', 'String', 'long'],
      [{ dbType: oracledb.DB_TYPE_BLOB }, Buffer.from('raw'), 'Binary', 'raw'],
    ]);
    assert.throws(
      () => assertReads(oracleTypes, [[{ dbType: oracledb.DB_TYPE_INTERVAL_DS }, {}]]),
      /convert it to text/,
    );
  });

  test('CREATE TABLE', async () => {
    assert.equal(
      await definitions('oracle'),
      'CREATE TABLE t ( id INTEGER , "user" VARCHAR2(30) , "unit price" NUMBER(9, 2) , at_noon TIMESTAMP ) ;',
    );
  });
});

describe('SQL Server', () => {
  test("the options of Microsoft's driver and of jTDS apply", () => {
    const configure = (url) => connectionConfiguration(targetOf(url));
    const jtds = configure(
      'jdbc:jtds:sqlserver://db:1433/sales;instance=EU;DOMAIN=corp;ssl=require',
    );
    assert.equal(jtds.authentication.type, 'ntlm');
    const { instanceName, port, database, encrypt, trustServerCertificate } = jtds.options;
    assert.deepEqual(
      [instanceName, port, database, encrypt, trustServerCertificate],
      ['EU', undefined, 'sales', true, true],
    );
    const { server, options } = configure(
      'jdbc:sqlserver://db\\EU:1500;databaseName=sales;encrypt=true',
    );
    assert.deepEqual(
      [server, options.port, options.instanceName, options.trustServerCertificate],
      ['db', 1500, undefined, false],
    );
  });

  test('question marks become parameters that the driver accepts', () => {
    const parameters = [
      parameter('Integer', 2n ** 62n),
      parameter('BigNumber', parseBigNumber(LONG_DECIMAL)),
      parameter('Date', NOON),
    ];
    const { sql, binds } = serverSql.bindStatement({ sql: "[a]]?] '?' AND?,?,?", parameters });
    assert.equal(
      sql,
      "[a]]?] '?' AND @samovar_p0 , CAST(@samovar_p1 AS decimal(23,3)) , CAST(@samovar_p2 AS datetime2) ",
    );
    assert.deepEqual(
      binds.map(({ type, value }) => type.validate(value)),
      [2n ** 62n, LONG_DECIMAL, '2024-06-01 12:00:00'],
    );
  });

  test("INSERTs stay within the server's limits on parameters and rows", () => {
    const column = columnOf('a', 'Integer', [...new Array(1500).keys()]);
    const sizes = (columns) =>
      [...serverSql.insertsOf('t', columns)].map(({ parameters }) => parameters.length);
    assert.deepEqual(sizes([column]), [1000, 500]);
    assert.deepEqual(sizes([column, column, column]), [2097, 2097, 306]);
  });

  test('a call returns its result and then its OUT arguments', () => {
    assert.equal(
      serverSql.callOf(CALL).sql,
      'DECLARE @samovar_0 nvarchar(max) = ?; DECLARE @samovar_1 float = ?; DECLARE @samovar_2 bigint = ?; ' +
        'EXEC @samovar_2 = sales.total @samovar_0, @samovar_1 OUTPUT; ' +
        'SELECT @samovar_2 AS samovar_returned, @samovar_1',
    );
  });

  test('columns become the types that Kettle gives them, and no digit is lost in silence', () => {
    const decimal = (precision, scale) => ({ type: { name: 'DecimalN' }, precision, scale });
    const fine = Object.assign(new Date(NOON), { nanosecondsDelta: 0.0004567 });
    assertReads(serverTypes, [
      [{ type: { name: 'IntN' }, dataLength: 8 }, '9007199254740993', 'Integer', 9007199254740993n],
      [{ type: TYPES.TinyInt }, 7, 'Integer', 7],
      [{ type: { name: 'BitN' }, dataLength: 1 }, true, 'Boolean', true],
      [{ type: TYPES.Real }, Math.fround(0.1), 'Number', 0.1],
      [{ type: { name: 'MoneyN' }, dataLength: 8 }, 1.1, 'BigNumber', '1.1000'],
      [decimal(18, 0), 12, 'Integer', 12],
      [decimal(10, 2), 0.07, 'Number', 0.07],
      [{ type: TYPES.DateTime2, scale: 7 }, fine, 'Timestamp', NOON_NANOS + 456_700n],
      [{ type: TYPES.NVarChar, dataLength: 40 }, '上海', 'String', '上海'],
    ]);
    assert.throws(
      () => assertReads(serverTypes, [[decimal(18, 0), 2 ** 55]]),
      /more than 15 digits/,
    );
  });

  test('CREATE TABLE', async () => {
    assert.equal(
      await definitions('sqlserver'),
      'CREATE TABLE t ( id BIGINT , "user" VARCHAR(30) , "unit price" DECIMAL(9,2) , at_noon DATETIME ) ;',
    );
  });
});

for (const type of ['ORACLE', 'MSSQLNATIVE']) {
  test(`the ${type} driver takes our settings, and reports a server that is not there`, async () => {
    const [port] = await freePorts(1);
    const address = { server: '127.0.0.1', port, database: 'sales' };
    const connection = {
      name: 'db',
      type,
      access: 'Native',
      ...address,
      username: 'me',
      password: 'not-shown',
    };
    const { failure } = await runKtr({ connection, steps: [tableInput('SELECT 1')] });
    assert.match(
      failure.cause,
      /^connection "db": cannot connect to 127.0.0.1:\d+: .*(ECONNREFUSED|Could not connect)/s,
    );
    assert.doesNotMatch(failure.cause, /not-shown/);
  });
}
