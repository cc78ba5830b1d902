// JDBC's statements as the text and parameters that the driver takes.
import type { BoundColumn, ProcedureCall, Statement } from '../dialect.js';
import { fillMarks, lexer, quotedPattern } from '../sql-text.js';
import { bindOf, type Bind } from './types.js';

const TOKENS = lexer(
  String.raw`\?`,
  String.raw`\[(?:[^\]]|\]\])*\]?`,
  quotedPattern("'", false),
  quotedPattern('"', false),
);

/** The server takes 2,100 parameters, two of them the driver's, and 1,000 rows after VALUES. */
const MOST_PARAMETERS = 2098;
const MOST_ROWS = 1000;

/** Names the first column of our own result, which those of procedures and triggers may precede. */
export const OWN_COLUMN = 'samovar_returned';

export interface BoundStatement {
  sql: string;
  binds: Bind[];
}

export function parameterName(index: number): string {
  return `samovar_p${index}`;
}

export function bindStatement({ sql, parameters = [] }: Statement): BoundStatement {
  if (parameters.length === 0) return { sql, binds: [] };
  const binds = parameters.map(bindOf);
  const marks = binds.map(({ needsCast, sqlType }, index) =>
    needsCast ? `CAST(@${parameterName(index)} AS ${sqlType})` : `@${parameterName(index)}`,
  );
  // A `?` may touch a keyword, and a name may not.
  return {
    sql: fillMarks(
      sql,
      TOKENS,
      marks.map((mark) => ` ${mark} `),
    ),
    binds,
  };
}

export function* insertsOf(table: string, columns: BoundColumn[]): Generator<Statement> {
  const head = `INSERT INTO ${table} (${columns.map(({ name }) => name).join(', ')}) VALUES `;
  const tuple = `(${columns.map(() => '?').join(',')})`;
  const most = Math.min(MOST_ROWS, Math.floor(MOST_PARAMETERS / columns.length));
  const count = columns[0].values.length;
  for (let start = 0; start < count; start += most) {
    const rows = Array.from({ length: Math.min(most, count - start) }, (_, row) =>
      columns.map(({ field, values }) => ({ field, value: values.get(start + row) })),
    );
    yield { sql: head + rows.map(() => tuple).join(','), parameters: rows.flat() };
  }
}

/** A batch that calls a procedure or function with variables, and then selects them. */
export function callOf({ name, result, arguments: all }: ProcedureCall): Statement {
  const variable = (index: number) => `@samovar_${index}`;
  const parameters = result ? [...all, { field: result, value: null, direction: 'OUT' }] : all;
  const declarations = parameters.map((one, index) => {
    // Nothing tells the scale of a decimal that comes back, and text holds any.
    const isText = one.field.type === 'BigNumber' && one.direction !== 'IN';
    return `DECLARE ${variable(index)} ${isText ? 'varchar(50)' : bindOf(one).sqlType} = ?; `;
  });
  const given = all.map(({ direction }, i) => variable(i) + (direction === 'IN' ? '' : ' OUTPUT'));
  const returned = all.flatMap(({ direction }, i) => (direction === 'IN' ? [] : variable(i)));
  if (result) returned.unshift(variable(all.length));
  const invocation = `EXEC ${result ? `${returned[0]} = ` : ''}${name} ${given.join(', ')}`;
  const selected = returned.map((one, index) => (index === 0 ? `${one} AS ${OWN_COLUMN}` : one));
  const selection = selected.length > 0 ? `; SELECT ${selected.join(', ')}` : '';
  return { sql: declarations.join('') + invocation + selection, parameters };
}
