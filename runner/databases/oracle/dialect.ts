import type { Field } from '../../values/types.js';
import type { Dialect } from '../dialect.js';
import { quotePlainly } from '../sql-text.js';
import type { Target } from '../target.js';
import { RESERVED_WORDS } from './reserved-words.js';

const LONGEST_VARCHAR = 2000;

function columnType({ type, length, precision }: Field, { traits }: Target): string {
  switch (type) {
    case 'Timestamp':
      return traits.hasTimestamps ? 'TIMESTAMP' : 'DATE';
    case 'Date':
      return 'DATE';
    case 'Boolean':
      return 'CHAR(1)';
    case 'Binary':
      return 'BLOB';
    case 'Integer':
      return 'INTEGER';
    case 'Number':
    case 'BigNumber':
      if (length <= 0) return 'NUMBER';
      return precision > 0 ? `NUMBER(${length}, ${precision})` : `NUMBER(${length})`;
    default:
      if (length > LONGEST_VARCHAR) return 'CLOB';
      return length === 1 ? 'CHAR(1)' : `VARCHAR2(${length > 0 ? length : LONGEST_VARCHAR})`;
  }
}

const dialect: Dialect = {
  quotes: ['"', '"'],
  isReserved: (word) => RESERVED_WORDS.has(word),
  foldCase: (name) => name.toUpperCase(),
  backslashEscapes: false,
  rollsBackDefinitions: false,
  savepoint: { set: 'SAVEPOINT samovar', undo: 'ROLLBACK TO SAVEPOINT samovar' },
  lockTable: (table) => `LOCK TABLE ${table} IN EXCLUSIVE MODE`,
  quoteString: (text) =>
    quotePlainly(text).replace(/[\n\r]/g, (end) => `'||chr(${end.charCodeAt(0)})||'`),
  nextValues: (sequence, count) =>
    `SELECT ${sequence}.NEXTVAL FROM dual CONNECT BY LEVEL <= ${count}`,
  catalog: {
    schema: 'SELECT NULL, username FROM all_users',
    table: 'SELECT owner, table_name FROM all_tables',
    view: 'SELECT owner, view_name FROM all_views',
    synonym: 'SELECT owner, synonym_name FROM all_synonyms',
    procedure: `SELECT owner, object_name FROM all_objects WHERE object_type IN ('PROCEDURE', 'FUNCTION')`,
  },
  columnType,
  connect: async (target) => (await import('./session.js')).OracleSession.open(target),
};

export default dialect;
