import { failed } from '../../../errors.js';
import { compileJavaText } from '../../../values/java-text.js';
import * as texts from '../../../values/text-functions.js';
import { quote } from '../../../values/text.js';
import type { Value, ValueType } from '../../../values/types.js';
import {
  fixed,
  operand,
  type CalculatorFunction,
  type FunctionTable,
  type Operands,
} from './function.js';
import { isWellFormed } from './well-formed.js';

/** These functions see a value as Java prints it, with no mask or trim. */
export function ofText(
  apply: (text: string, operands: Operands) => Value | Promise<Value>,
  type: ValueType = 'String',
  ofNull: Value = null,
): CalculatorFunction {
  return {
    defaultType: type,
    compile(operands) {
      const textOf = compileJavaText(operand(operands, 0).type);
      return { type, evaluate: (a) => (a === null ? ofNull : apply(textOf(a)!, operands)) };
    },
  };
}

function encodeHex(text: string, width: 2 | 4): string {
  const bytes = width === 2 ? Buffer.from(text, 'latin1') : Buffer.from(text, 'utf16le').swap16();
  return bytes.toString('hex').toUpperCase();
}

/** Digits that are too few for the first character stand for its low end. */
function decodeHex(hex: string, width: 2 | 4): string | null {
  if (/[^\da-f]/i.test(hex)) throw failed(`${quote(hex)} is not hexadecimal`);
  const bytes = Buffer.from(hex.padStart(Math.ceil(hex.length / width) * width, '0'), 'hex');
  return (width === 2 ? bytes.toString('latin1') : bytes.swap16().toString('utf16le')) || null;
}

export const TEXTS: FunctionTable = {
  STRING_LEN: ofText((text) => text.length, 'Integer', 0),
  UPPER_CASE: ofText((text) => text.toUpperCase()),
  LOWER_CASE: ofText((text) => text.toLowerCase()),
  INIT_CAP: ofText(texts.initCap),
  REMOVE_CR: ofText((text) => text.replaceAll('\r', '')),
  REMOVE_LF: ofText((text) => text.replaceAll('\n', '')),
  REMOVE_CRLF: ofText((text) => text.replace(/[\r\n]/g, '')),
  REMOVE_TAB: ofText((text) => text.replaceAll('\t', '')),
  GET_ONLY_DIGITS: ofText(texts.keepDigits),
  REMOVE_DIGITS: ofText(texts.removeDigits),
  MASK_XML: ofText(texts.escapeXml),
  UNESCAPE_XML: ofText(texts.unescapeXml),
  ESCAPE_HTML: ofText(texts.escapeHtml),
  UNESCAPE_HTML: ofText(texts.unescapeHtml),
  ESCAPE_SQL: ofText(texts.escapeSql),
  USE_CDATA: ofText(texts.wrapInCdata),
  SUBSTITUTE_VARIABLE: ofText((text, { step }) => step.variables.expand(text)),
  CHECK_XML_WELL_FORMED: {
    defaultType: 'Boolean',
    compile: () => ({
      type: 'Boolean',
      evaluate: (a) => (typeof a === 'string' || a instanceof Uint8Array) && isWellFormed(a),
    }),
  },
  BYTE_TO_HEX_ENCODE: fixed(['String'], 'String', (text) => encodeHex(text, 2)),
  HEX_TO_BYTE_DECODE: fixed(['String'], 'String', (hex) => decodeHex(hex, 2)),
  CHAR_TO_HEX_ENCODE: fixed(['String'], 'String', (text) => encodeHex(text, 4) || null),
  HEX_TO_CHAR_DECODE: fixed(['String'], 'String', (hex) => decodeHex(hex, 4)),
};
