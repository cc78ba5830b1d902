import { JavaChar, JavaDouble, JavaFloat } from '../java/values.js';
import type { Node } from './syntax.js';
import { STRING, type Compiled } from './types.js';
import type { Scope } from './unit.js';

const ESCAPES: Readonly<Record<string, string>> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r' };

function unquote(literal: string): string {
  const escape = /\\(?:u+([\da-fA-F]{4})|([0-3]?[0-7]{1,2})|(.))/g;
  return literal.slice(1, -1).replace(escape, (_, hex?: string, octal?: string, other?: string) => {
    if (other) return ESCAPES[other] ?? other;
    return String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal ?? '', 8));
  });
}

function wholeLiteral({ text }: Node): Compiled {
  const value = BigInt(text.replace(/[_lL]/g, '').replace(/^0(?=\d)/, '0o'));
  return /l$/i.test(text)
    ? { code: `(${BigInt.asIntN(64, value)}n)`, type: 'long' }
    : { code: `(${BigInt.asIntN(32, value)})`, type: 'int' };
}

function floatingLiteral({ text }: Node, { unit }: Scope): Compiled {
  const value = parseFloat(text.replaceAll('_', ''));
  return /f$/i.test(text)
    ? { code: unit.refer(new JavaFloat(value)), type: 'float' }
    : { code: unit.refer(new JavaDouble(value)), type: 'double' };
}

export const LITERALS: Record<string, (node: Node, scope: Scope) => Compiled> = {
  IntegerLiteral: wholeLiteral,
  FloatingPointLiteral: floatingLiteral,
  BooleanLiteral: ({ text }) => ({ code: text, type: 'boolean' }),
  StringLiteral: ({ text }) => ({ code: JSON.stringify(unquote(text)), type: STRING }),
  CharacterLiteral: ({ text }, { unit }) => ({
    code: unit.refer(new JavaChar(unquote(text).charCodeAt(0))),
    type: 'char',
  }),
  null: () => ({ code: 'null' }),
};
