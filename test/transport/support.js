import { Batch } from '../../dist/runner/rows/batch.js';
import { Layout } from '../../dist/runner/rows/layout.js';
import { createField } from '../../dist/runner/values/types.js';

const LAYOUT = new Layout([createField('text', 'String')]);

export function batchOf(texts) {
  return Batch.fromRows(
    LAYOUT,
    texts.map((text) => [text]),
  );
}

export async function writeAll(writer, batches) {
  for (const texts of batches) await writer.write(batchOf(texts));
  await writer.end();
}

export async function readAll(reader) {
  const batches = [];
  for (let batch = await reader.read(); batch; batch = await reader.read()) {
    batches.push(batch.rows().flat());
  }
  return batches;
}
