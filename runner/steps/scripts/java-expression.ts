import type { Layout } from '../../rows/layout.js';
import { compileJavaExpression } from '../../scripting/compiler/compile.js';
import type { Source } from '../../scripting/compiler/syntax.js';
import type { ScriptHost } from '../../scripting/host.js';
import { toJava } from '../../scripting/java/cells.js';
import { createLibrary } from '../../scripting/java/library.js';
import { refuseUnsupported } from '../../scripting/refusals.js';
import type { Value } from '../../values/types.js';

export const JAVA_LIMITS = ['Java is the subset, and the classes, listed in the page on scripts.'];

export const JAVA_DEPARTURES = [
  '`==` compares Strings and boxed numbers by value, where Java compares references.',
];

export function checkJavaExpression(source: Source, host: ScriptHost): void {
  refuseUnsupported(() => compileJavaExpression(source, createLibrary(host)));
}

/** Gives the expression's Java value for a row, of which it reads only the fields that it names. */
export function compileForRows(source: Source, host: ScriptHost, { fields }: Layout) {
  const evaluate = compileJavaExpression(source, createLibrary(host), fields);
  return (cell: (field: number) => Value) =>
    evaluate((field) => toJava(cell(field), fields[field].type));
}
