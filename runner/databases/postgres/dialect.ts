import type { Field } from '../../values/types.js';
import { INFORMATION_SCHEMA, LARGE_TEXT } from '../catalog.js';
import type { Dialect } from '../dialect.js';
import { quotePlainly, quoteWithEscapes } from '../sql-text.js';
import type { Target } from '../target.js';
import { RESERVED_WORDS } from './reserved-words.js';

const OWN_SCHEMAS = `NOT IN ('pg_catalog', 'information_schema')`;

function columnType({ type, length, precision }: Field, { traits }: Target): string {
  if (type === 'Date' || type === 'Timestamp') return 'TIMESTAMP';
  if (type === 'Boolean') return traits.hasBooleans ? 'BOOLEAN' : 'CHAR(1)';
  if (type === 'Binary') return 'BYTEA';
  if (type === 'String' || type === 'None') {
    return length < 1 || length >= LARGE_TEXT ? 'TEXT' : `VARCHAR(${length})`;
  }
  if (length <= 0) return 'DOUBLE PRECISION';
  if (precision > 0 || length > 18) return `NUMERIC(${length + precision}, ${precision})`;
  if (length > 9) return 'BIGINT';
  return length < 5 ? 'SMALLINT' : 'INTEGER';
}

const dialect: Dialect = {
  quotes: ['"', '"'],
  isReserved: (word) => RESERVED_WORDS.has(word),
  foldCase: (name) => name.toLowerCase(),
  backslashEscapes: true,
  rollsBackDefinitions: true,
  savepoint: {
    set: 'SAVEPOINT samovar',
    undo: 'ROLLBACK TO SAVEPOINT samovar; RELEASE SAVEPOINT samovar',
    release: 'RELEASE SAVEPOINT samovar',
  },
  lockTable: (table) => `LOCK TABLE ${table} IN EXCLUSIVE MODE`,
  quoteString: (text) => `E${quoteWithEscapes(text)}`,
  nextValues: (sequence, count) =>
    `SELECT nextval(${quotePlainly(sequence)}) FROM generate_series(1, ${count})`,
  generatedUnknownKey: 0,
  catalog: {
    catalog: 'SELECT NULL, current_database()',
    schema: INFORMATION_SCHEMA.schemas,
    table: `${INFORMATION_SCHEMA.tables} AND table_schema ${OWN_SCHEMAS}`,
    view: `${INFORMATION_SCHEMA.views} AND table_schema ${OWN_SCHEMAS}`,
    procedure: `${INFORMATION_SCHEMA.routines} WHERE routine_schema ${OWN_SCHEMAS}`,
  },
  columnType,
  connect: async (target) => (await import('./session.js')).PostgresSession.open(target),
};

export default dialect;
