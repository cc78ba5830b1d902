import type { Field } from '../../values/types.js';
import { INFORMATION_SCHEMA } from '../catalog.js';
import type { Dialect } from '../dialect.js';
import { quoteWithEscapes } from '../sql-text.js';
import type { Target } from '../target.js';
import { RESERVED_WORDS } from './reserved-words.js';

function columnType({ type, length, precision }: Field, { traits }: Target): string {
  if (type === 'Date' || type === 'Timestamp') return 'DATETIME';
  if (type === 'Boolean') return traits.hasBooleans ? 'BOOLEAN' : 'CHAR(1)';
  if (type === 'Binary') return 'LONGBLOB';
  if (type === 'String' || type === 'None') return textType(length);
  if (precision === 0 && length < 19) return length > 9 ? 'BIGINT' : 'INT';
  if (length <= 15) return 'DOUBLE';
  return precision > 0 ? `DECIMAL(${length}, ${precision})` : `DECIMAL(${length})`;
}

function textType(length: number): string {
  if (length <= 0) return 'TINYTEXT';
  if (length < 2 ** 8) return length === 1 ? 'CHAR(1)' : `VARCHAR(${length})`;
  if (length < 2 ** 16) return 'TEXT';
  return length < 2 ** 24 ? 'MEDIUMTEXT' : 'LONGTEXT';
}

const dialect: Dialect = {
  quotes: ['`', '`'],
  isReserved: (word) => RESERVED_WORDS.has(word),
  foldCase: (name) => name.toUpperCase(),
  backslashEscapes: true,
  rollsBackDefinitions: false,
  savepoint: { set: 'SAVEPOINT samovar', undo: 'ROLLBACK TO SAVEPOINT samovar' },
  lockTable: (table) => `LOCK TABLES ${table} WRITE`,
  quoteString: (text) => `'${quoteWithEscapes(text).slice(1, -1).replaceAll("''", "\\'")}'`,
  generatedUnknownKey: 1,
  catalog: {
    catalog: INFORMATION_SCHEMA.schemas,
    table: `${INFORMATION_SCHEMA.tables} AND table_schema = DATABASE()`,
    view: `${INFORMATION_SCHEMA.views} AND table_schema = DATABASE()`,
    procedure: `${INFORMATION_SCHEMA.routines} WHERE routine_schema = DATABASE()`,
  },
  columnType,
  connect: async (target) => (await import('./session.js')).MysqlSession.open(target),
};

export default dialect;
