// JDBC's statements as the text and binds that the driver takes.
import oracledb, { type BindDefinition, type BindParameter } from 'oracledb';
import type { BoundColumn, Parameter, ProcedureCall, Statement } from '../dialect.js';
import { fillMarks, lexer, quotedPattern } from '../sql-text.js';
import { bindOf, type Cell } from './types.js';

/** `q'[it's]'` ends at the mate of its first character. */
const ALTERNATIVE_QUOTES = String.raw`(?<![\w$#])[nN]?[qQ]'(?:\[[^]*?\]|\([^]*?\)|\{[^]*?\}|<[^]*?>|(\S)[^]*?\1)'`;
const TOKENS = lexer(
  String.raw`\?`,
  ALTERNATIVE_QUOTES,
  quotedPattern("'", false),
  quotedPattern('"', false),
);

export interface BoundStatement {
  sql: string;
  binds: BindParameter[];
}

export function bindStatement({ sql, parameters = [] }: Statement): BoundStatement {
  if (parameters.length === 0) return { sql, binds: [] };
  const forms = parameters.map(({ field }) => bindOf(field));
  const marks = forms.map((form, index) => form.sql(`:p${index + 1}`));
  const binds = parameters.map(({ value }, index) => ({
    type: forms[index].type,
    val: value === null ? null : forms[index].encode(value),
  }));
  return { sql: fillMarks(sql, TOKENS, marks), binds };
}

/** One INSERT, and an array of values for each row. */
export function bindInsert(table: string, columns: BoundColumn[]) {
  const forms = columns.map(({ field }) => bindOf(field));
  const bindDefs = forms.map(({ type }): BindDefinition & { maxSize: number } => ({
    type,
    maxSize: 1,
  }));
  const cellOf = (row: number, index: number): Cell | null => {
    const value = columns[index].values.get(row);
    if (value === null) return null;
    const cell = forms[index].encode(value);
    if (typeof cell === 'string' || typeof cell === 'object') {
      bindDefs[index].maxSize = Math.max(bindDefs[index].maxSize, Buffer.byteLength(cell));
    }
    return cell;
  };
  const rows = Array.from({ length: columns[0].values.length }, (_, row) =>
    columns.map((_column, index) => cellOf(row, index)),
  );
  const names = columns.map(({ name }) => name).join(', ');
  const marks = forms.map((form, index) => form.sql(`:p${index + 1}`)).join(', ');
  return { sql: `INSERT INTO ${table} (${names}) VALUES (${marks})`, rows, bindDefs };
}

/** What a block leaves in its variables comes back through a cursor, typed as a query's row is. */
function bindBlock(variables: Parameter[], body: string, returned: number[]): BoundStatement {
  const declarations = variables.map(
    ({ field }, index) => `${variableName(index)} ${bindOf(field).variable} := ?; `,
  );
  const head = variables.length > 0 ? `DECLARE ${declarations.join('')}` : '';
  const { sql, binds } = bindStatement({
    sql: `${head}BEGIN ${body};`,
    parameters: variables,
  });
  if (returned.length === 0) return { sql: `${sql} END;`, binds };
  return {
    sql: `${sql} OPEN :returned FOR SELECT ${returned.map(variableName).join(', ')} FROM dual; END;`,
    binds: [...binds, { dir: oracledb.BIND_OUT, type: oracledb.DB_TYPE_CURSOR }],
  };
}

function variableName(index: number): string {
  return `samovar_${index}`;
}

export function bindCall({ name, result, arguments: all }: ProcedureCall): BoundStatement {
  const invocation = `${name}(${all.map((_, index) => variableName(index)).join(', ')})`;
  const returned = all.flatMap(({ direction }, index) => (direction === 'IN' ? [] : index));
  if (!result) return bindBlock(all, invocation, returned);
  return bindBlock(
    [...all, { field: result, value: null }],
    `${variableName(all.length)} := ${invocation}`,
    [all.length, ...returned],
  );
}
