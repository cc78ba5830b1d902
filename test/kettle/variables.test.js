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
