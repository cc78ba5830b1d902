import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileCondition, conditionSetting } from '../../dist/runner/kettle/condition.js';
import { parseXml } from '../../dist/runner/kettle/parse-xml.js';
import { Batch } from '../../dist/runner/rows/batch.js';
import { BytesColumn } from '../../dist/runner/rows/column.js';
import { Layout } from '../../dist/runner/rows/layout.js';
import { createField } from '../../dist/runner/values/types.js';
import { xml } from '../support/kettle-xml.js';

const layout = new Layout([createField('s', 'String')]);
const plain = Batch.fromRows(layout, [['é'], ['a;b'], [''], [null]]);

function judge(compare, batch = plain) {
  const condition = conditionSetting().read(parseXml(xml({ step: { compare } }), 'step'));
  const holds = compileCondition(condition, layout)(batch);
  return [0, 1, 2, 3].map((row) => holds(row));
}

function against(name, text) {
  return { condition: { leftvalue: 's', function: name, value: { type: 'String', text } } };
}

test('text that is still bytes is compared without being decoded', () => {
  const column = new BytesColumn(
    Buffer.from('éa;b'),
    Int32Array.of(0, 2, 5, -1),
    Int32Array.of(2, 5, 5, 0),
  );
  column.get = () => assert.fail('the text was decoded');
  for (const name of ['=', '<>', 'IS NULL', 'IS NOT NULL']) {
    assert.deepEqual(
      judge(against(name, 'é'), new Batch(layout, [column], 4)),
      judge(against(name, 'é')),
    );
  }
});

test('a backslash keeps a semicolon in an item of a list', () => {
  assert.deepEqual(judge(against('IN LIST', 'x;a\\;b;')), [false, true, false, false]);
});

test('the keys of the oldest files are joined by OR', () => {
  const key = ['é', 'a;b'].map((value) => ({ name: 's', condition: '=', value }));
  assert.deepEqual(judge({ key }), [true, true, false, false]);
});

test('an empty condition is false, and TRUE needs no field', () => {
  assert.ok(!judge({ condition: { negated: true, function: '=' } }).includes(true));
  assert.ok(!judge({ condition: { function: 'TRUE' } }).includes(false));
});

test('a comparison with no right side fails by name', () => {
  assert.throws(
    () => judge({ condition: { leftvalue: 's', function: '>' } }),
    /nothing on its right/,
  );
});
