import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Variables } from '../../dist/runner/kettle/variables.js';

const SEEDED = { seed: 20240601, numRuns: 1000 };
const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));

test('text that names no defined variable stays as written', () => {
  const variables = new Variables({ DEFINED: 'x' });
  fc.assert(
    fc.property(textOf('${', '}', '%%', '%', '$', 'A', 'constructor', '李'), (text) => {
      assert.equal(variables.expand(text), text);
    }),
    SEEDED,
  );
});

test('a value is taken literally', () => {
  fc.assert(
    fc.property(textOf('$&', '$1', '\\', '"', '}', '\n'), (value) => {
      assert.equal(new Variables({ A: value }).expand('<${A}|%%A%%>'), `<${value}|${value}>`);
    }),
    SEEDED,
  );
});

test('a variable that refers to itself is an error', () => {
  const variables = new Variables({ A: '${B}', B: 'x${A}' });
  assert.throws(() => variables.expand('${A}'), /the variable [AB] refers to itself/);
});

test('expansion past the limit is refused', () => {
  const levels = Array.from({ length: 12 }, (_, i) => [`V${i + 1}`, `\${V${i}}`.repeat(10)]);
  const variables = new Variables({ V0: 'x'.repeat(1000), ...Object.fromEntries(levels) });
  assert.throws(() => variables.expand('${V12}'), /past the limit/);
});

test('any definitions expand to a text, or are refused by name', () => {
  const text = textOf('${', '}', '%%', '$[', ']', '41', ',', 'A', 'B', '${A}', '${B}', '%%C%%');
  const holds = fc.property(fc.record({ A: text, B: text, C: text }), text, (values, given) => {
    try {
      assert.equal(typeof new Variables(values).expand(given), 'string');
    } catch (error) {
      assert.match(error.message, /refers to itself|past the limit/);
    }
  });
  fc.assert(holds, SEEDED);
});
