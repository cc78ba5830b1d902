import type { Field } from '../../values/types.js';
import type { Dialect } from '../dialect.js';
import { quotePlainly } from '../sql-text.js';
import type { Target } from '../target.js';
import { RESERVED_WORDS } from './reserved-words.js';

const LONGEST_VARCHAR = 8000;

function columnType({ type, length, precision }: Field, { traits }: Target): string {
  if (type === 'Date' || type === 'Timestamp') return 'DATETIME';
  if (type === 'Boolean') return traits.hasBooleans ? 'BIT' : 'CHAR(1)';
  if (type === 'Binary') return 'VARBINARY(MAX)';
  if (type === 'String' || type === 'None') {
    return length >= LONGEST_VARCHAR ? 'TEXT' : `VARCHAR(${length > 0 ? length : 100})`;
  }
  if (precision === 0 && length <= 18) return length > 9 ? 'BIGINT' : 'INT';
  return precision >= 0 && length > 0 ? `DECIMAL(${length},${precision})` : 'FLOAT(53)';
}

/** Unlike information_schema's, these names are the same under every collation. */
const objects = (kind: string) => `SELECT SCHEMA_NAME(schema_id), name FROM sys.${kind}`;

const dialect: Dialect = {
  quotes: ['"', '"'],
  isReserved: (word) => RESERVED_WORDS.has(word),
  foldCase: (name) => name.toUpperCase(),
  backslashEscapes: true,
  rollsBackDefinitions: true,
  savepoint: { set: 'SAVE TRANSACTION samovar', undo: 'ROLLBACK TRANSACTION samovar' },
  lockTable: (table) => `SELECT TOP 1 1 FROM ${table} WITH (TABLOCKX, HOLDLOCK)`,
  quoteString: (text) =>
    quotePlainly(text).replace(/[\n\r]/g, (end) => `'+char(${end.charCodeAt(0)})+'`),
  nextValues(sequence, count) {
    const rows = `SELECT TOP (${count}) 1 AS n FROM sys.all_columns a CROSS JOIN sys.all_columns b`;
    return `SELECT NEXT VALUE FOR ${sequence} FROM (${rows}) AS r`;
  },
  generatedUnknownKey: 0,
  catalog: {
    catalog: 'SELECT NULL, name FROM sys.databases',
    schema: 'SELECT NULL, name FROM sys.schemas',
    table: objects('tables'),
    view: objects('views'),
    procedure: objects('procedures'),
  },
  columnType,
  connect: async (target) => (await import('./session.js')).SqlServerSession.open(target),
};

export default dialect;
