import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { parse } from 'yaml';
import { generatedFiles } from '../../dist/operator/api/generated-files.js';

test('the CRDs and the field tables are current', () => {
  for (const [file, content] of generatedFiles()) {
    assert.ok(
      fs.readFileSync(file, 'utf8') === content,
      `${file} is stale: run npm run generate:api`,
    );
  }
});

test("the chart's values and their schema name the same settings", () => {
  const read = (name) => fs.readFileSync(`charts/samovar/${name}`, 'utf8');
  const compare = (values, { properties }, place) => {
    assert.deepEqual(Object.keys(values).sort(), Object.keys(properties).sort(), place);
    for (const [name, schema] of Object.entries(properties)) {
      if (schema.properties) compare(values[name], schema, `${place}.${name}`);
    }
  };
  const values = { global: {}, ...parse(read('values.yaml')) };
  compare(values, JSON.parse(read('values.schema.json')), 'values');
});
