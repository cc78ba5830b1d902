import { failed, unsupported } from '../../errors.js';
import type { Layout } from '../../rows/layout.js';
import { parseBigNumber } from '../../values/big-number.js';
import { millisOfTimestamp } from '../../values/calendar.js';
import type { Value, ValueType } from '../../values/types.js';
import { JavaDouble } from '../java/values.js';
import { compact } from './decimal.js';
import { dateFunctions } from './functions/dates.js';
import type { Evaluator, FormulaFunctions } from './functions/function.js';
import { logicFunctions } from './functions/logic.js';
import { numberFunctions } from './functions/numbers.js';
import { textFunctions } from './functions/text.js';
import { Moment } from './moment.js';
import { FieldFlag, type Operand } from './operand.js';
import { INFIX, UNARY } from './operators.js';
import { parseFormula, type Term } from './parse.js';

export const FUNCTIONS: FormulaFunctions = {
  ...logicFunctions,
  ...numberFunctions,
  ...textFunctions,
  ...dateFunctions,
};

export interface FormulaContext {
  layout: Layout;
  now: () => number;
}

const READERS: Partial<Record<ValueType, (value: Value) => Operand>> = {
  Integer: (value) => BigInt(value as number),
  Number: (value) => new JavaDouble(value as number),
  Boolean: (value) => (value ? FieldFlag.TRUE : FieldFlag.FALSE),
  Date: (value) => new Moment(value as number, 'field'),
  Timestamp: (value) => new Moment(millisOfTimestamp(value as bigint), 'field'),
};

/** As in Kettle, a mistake fails only the rows that reach it. */
function failing(cause: string): Evaluator {
  return () => {
    throw failed(cause);
  };
}

function compileField(name: string, layout: Layout): Evaluator {
  const index = layout.indexOf(name);
  if (index < 0)
    return failing(`the formula names [${name}], but the row has only ${layout.names.join(', ')}`);
  const read = READERS[layout.fields[index].type];
  return (row) => {
    const value = row.get(index);
    return value === null || !read ? value : read(value);
  };
}

function compileCall(name: string, terms: Term[], context: FormulaContext): Evaluator {
  const known = FUNCTIONS[name];
  if (!known) throw unsupported(`the formula function ${name} is not supported`);
  const args = terms.map((term) => compileTerm(term, context));
  const [fewest, most] = known.arity;
  if (args.length < fewest) return failing(`${name} has too few arguments: it needs ${fewest}`);
  if (args.length > most)
    throw unsupported(`${name} with ${args.length} arguments is not supported`);
  return known.compile(args, context.now);
}

function compileTerm(term: Term, context: FormulaContext): Evaluator {
  switch (term.kind) {
    case 'omitted':
      return () => undefined;
    case 'text':
      return () => term.text;
    case 'number': {
      const value = compact(parseBigNumber(term.text)!);
      return () => value;
    }
    case 'field':
      return compileField(term.text, context.layout);
    case 'call':
      return compileCall(term.name, term.args, context);
    case 'unary': {
      const [operate, operand] = [UNARY[term.symbol], compileTerm(term.operand, context)];
      return (row) => {
        const value = operand(row);
        return value === null ? null : operate(value);
      };
    }
    case 'binary': {
      const operate = INFIX[term.symbol];
      const [left, right] = [compileTerm(term.left, context), compileTerm(term.right, context)];
      return (row) => {
        const a = left(row);
        const b = a === null ? null : right(row);
        return a === null || b === null ? null : operate(a, b);
      };
    }
  }
}

export function compileFormula(source: string, context: FormulaContext): Evaluator {
  return compileTerm(parseFormula(source), context);
}
