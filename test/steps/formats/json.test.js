import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { compileJsonPath } from '../../../dist/runner/steps/formats/json/json-path.js';
import { writeJson } from '../../../dist/runner/steps/formats/json/json-value.js';
import { parseJson } from '../../../dist/runner/steps/formats/json/parse-json.js';
import { SamovarError } from '../../../dist/runner/errors.js';
import { feed, inFolder, readFile, rowsOf, written } from './support.js';

const SEEDED = { seed: 7, numRuns: 300 };

function select(path, text) {
  const document = parseJson(text);
  return JSON.parse(writeJson(compileJsonPath(path).select(document, document, false)));
}

function jsonInput(fields, more) {
  const field = fields.map(([path, type = 'String'], i) => ({
    name: `f${i}`,
    path,
    type,
    repeat: false,
  }));
  return { type: 'JsonInput', fields: { field }, ...more };
}

test('any JSON is read as JSON.parse reads it', () => {
  const property = fc.property(
    fc.jsonValue({ stringUnit: 'binary' }),
    fc.nat(2),
    (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      assert.deepEqual(JSON.parse(writeJson(parseJson(text))), JSON.parse(text));
    },
  );
  fc.assert(property, SEEDED);
});

test('a document that is cut short is always an error', () => {
  const property = fc.property(fc.jsonValue(), fc.nat(), (value, cut) => {
    const text = JSON.stringify({ value });
    assert.throws(
      () => parseJson(text.slice(0, 1 + (cut % (text.length - 1)))),
      /not JSON.*line 1/,
    );
  });
  fc.assert(property, SEEDED);
});

test('any path is either evaluated or refused with a message', () => {
  const pieces = fc.constantFrom(
    ...`$ @ . .. [ ] * ?( ) a 'a' 0 -1 : , == < && ! =~ /a/`.split(' '),
  );
  const property = fc.property(fc.array(pieces, { maxLength: 10 }), (parts) => {
    try {
      return Array.isArray(select(parts.join(''), '{"a":[{"a":1},2]}'));
    } catch (error) {
      return error instanceof SamovarError;
    }
  });
  fc.assert(property, SEEDED);
});

test('a quoted name finds its member, whatever it holds', () => {
  const property = fc.property(fc.string(), (name) => {
    const path = `$['${name.replace(/['\\]/g, '\\$&')}']`;
    assert.deepEqual(select(path, JSON.stringify({ [name]: 1 })), [1]);
  });
  fc.assert(property, SEEDED);
});

test('paths slice, scan and filter', () => {
  const text = '{"b":[{"n":"x","p":5},{"n":"y","p":15,"t":["k"]},{"n":"z","p":25}]}';
  for (const [path, expected] of [
    ['b[-1].n', ['z']],
    ['$.b[0,2].n', ['x', 'z']],
    ['$.b[1:].p', [15, 25]],
    ['$..n', ['x', 'y', 'z']],
    ['$.b.[*].p', [5, 15, 25]],
    ["$.b[?(@.p > 10 && @.n != 'z')].n", ['y']],
    ['$..[?(@.t)].n', ['y']],
    ['$.b[?(@.n =~ /X/i)].p', [5]],
    ['$.b.length()', [3]],
  ]) {
    assert.deepEqual(select(path, text), expected, path);
  }
});

test('JsonInput keeps every digit, after a byte order mark too', async () => {
  const step = jsonInput([
    ['$[0].id', 'Integer'],
    ['$[0].sum', 'BigNumber'],
  ]);
  const outcome = await readFile(
    step,
    '\ufeff[{"id":9007199254740993,"sum":0.12345678901234567891}]',
  );
  assert.deepEqual(rowsOf(outcome), [['9007199254740993', '0.12345678901234567891']]);
});

test('JsonInput names the cause of a bad document', async () => {
  for (const [content, cause] of [
    ['{"a":1}\n{"a":2}', /end of the document at line 2/],
    ['{"a":"x"}', /match 1: cannot convert "x" to Integer/],
    ['{"b":1}', /finds nothing/],
    ['['.repeat(5000), /at most 1000 levels/],
  ]) {
    const { failure } = await readFile(jsonInput([['$.a', 'Integer']]), content);
    assert.match(failure.cause, cause);
    assert.match(failure.file, /in$/);
  }
});

test('JsonOutput writes a numbered file for each block', async () => {
  const step = {
    type: 'JsonOutput',
    operation_type: 'writetofile',
    jsonBloc: 'data',
    nrRowsInBloc: 2,
    file: { name: inFolder('out'), extention: 'js' },
    fields: { field: { name: 'a', element: 'key' } },
  };
  const outcome = await feed(step, ['a'], [['"'], ['é'], ['z']]);
  assert.deepEqual(JSON.parse(written(outcome, 'out_0.js')), {
    data: [{ key: '"' }, { key: 'é' }],
  });
  assert.deepEqual(JSON.parse(written(outcome, 'out_1.js')), { data: [{ key: 'z' }] });
});
