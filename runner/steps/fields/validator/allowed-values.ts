import type { Input } from '../../../transformation/step.js';
import { compileComparison } from '../../../values/comparison.js';
import { compileFieldConversion } from '../../../values/conversion.js';
import { valuesOf } from '../../../rows/column.js';
import type { Batch } from '../../../rows/batch.js';
import { createField, type Field, type Value } from '../../../values/types.js';

export interface AllowedValues {
  field: Field;
  values: readonly Value[];
}

export async function readAll(input: Input): Promise<Batch[]> {
  const batches: Batch[] = [];
  for await (const batch of input) batches.push(batch);
  return batches;
}

export function valuesIn(batches: readonly Batch[], name: string): AllowedValues {
  return {
    field: batches.at(0)?.layout.field(name) ?? createField(name, 'String'),
    values: batches.flatMap(({ layout, columns }) => valuesOf(columns[layout.require(name)])),
  };
}

/** Equality is that of a comparison, so the list is sorted by it and searched by halves. */
export function compileMembership(field: Field, allowed: AllowedValues): (value: Value) => boolean {
  const meetsNumbers = field.type === 'Integer' && allowed.field.type === 'Number';
  const common = meetsNumbers ? allowed.field : field;
  const convert = compileFieldConversion(allowed.field, common);
  const sorted = allowed.values.map(convert).sort(compileComparison(common));
  const compare = compileComparison(field, common);
  return (value) => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const order = compare(value, sorted[middle]);
      if (order === 0) return true;
      if (order < 0) high = middle;
      else low = middle + 1;
    }
    return false;
  };
}
