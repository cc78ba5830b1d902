import { failed } from '../../errors.js';
import { defineStep } from '../../transformation/declaration.js';
import { parseBigNumber } from '../../values/big-number.js';
import { compileParser } from '../../values/conversion.js';
import { parseInteger } from '../../values/integer.js';
import { quote } from '../../values/text.js';
import { createField, type Field, type Value } from '../../values/types.js';
import { constantLines, valueOfLine, type ConstantLine } from './constants.js';
import { appendGenerated, forEachBatch } from './generated-fields.js';

export default defineStep({
  ids: ['Constant'],
  summary: 'Adds fields with fixed values to every row.',
  settings: { lines: constantLines },
  fields: ({ settings, input, name: origin }) =>
    input.append(
      settings.lines.map(({ field: { name, type, length, precision, mask } }) =>
        createField(name, type, { length, precision, mask, origin }),
      ),
    ),
  initialise: ({ settings }) => readValues(settings.lines),
  async run(step, values) {
    if (!step.input.connected) return;
    await appendGenerated(
      step,
      values.map((value) => forEachBatch(() => value)),
    );
  },
});

/** These types are read in Java's own syntax, whatever the line's format. */
const PLAIN_READERS: Partial<Record<Field['type'], (text: string) => Value | undefined>> = {
  Integer: parseInteger,
  BigNumber: parseBigNumber,
  Boolean: (text) => /^(y|true)$/i.test(text),
};

/** Kettle reads leniently here, and a line with no format keeps that of the last line of its type. */
function readValues(lines: readonly ConstantLine[]): Value[] {
  const carried: Partial<Record<Field['type'], Partial<Field>>> = {
    Number: { lenientNumber: true },
    Date: { lenientDate: true, mask: 'M/d/yy h:mm a' },
  };
  function parse(field: Field, text: string): Value {
    const readPlain = PLAIN_READERS[field.type];
    if (!readPlain) {
      const given = Object.entries(field).filter(([, value]) => value !== undefined);
      const formats = (carried[field.type] = {
        ...carried[field.type],
        ...Object.fromEntries(given),
      });
      return compileParser({ ...field, ...formats })(text);
    }
    const value = readPlain(text);
    if (value !== undefined) return value;
    throw failed(`${quote(text)} is not a plain ${field.type}`, { field: field.name });
  }
  return lines.map((line) => valueOfLine(line, (text) => parse(line.field, text)));
}
