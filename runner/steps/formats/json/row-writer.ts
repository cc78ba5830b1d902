import type { Batch } from '../../../rows/batch.js';
import type { Layout } from '../../../rows/layout.js';
import { compileFormatter } from '../../../values/conversion.js';
import { compileJavaText } from '../../../values/java-text.js';
import type { Field, Value } from '../../../values/types.js';
import { quoteJson } from './json-value.js';

export interface Member {
  field: string;
  name: string;
}

function compileValueWriter(field: Field): (value: Value) => string {
  if (['Boolean', 'Integer', 'Number', 'BigNumber'].includes(field.type)) {
    const write = compileJavaText(field.type);
    return (value) =>
      (typeof value === 'number' && !isFinite(value) ? null : write(value)) ?? 'null';
  }
  const format = compileFormatter(field);
  return (value) => {
    const text = format(value);
    return text === null ? 'null' : quoteJson(text);
  };
}

/** Kettle keeps an object's members in a Java HashMap, so their hashes give their order. */
function inKettleOrder(members: readonly Member[]): Member[] {
  const distinct = [...new Map(members.map((member) => [member.name, member])).values()];
  let buckets = 16;
  while (distinct.length > buckets * 0.75) buckets *= 2;
  const bucketOf = ({ name }: Member) => {
    let hash = 0;
    for (let at = 0; at < name.length; at++) hash = (Math.imul(hash, 31) + name.charCodeAt(at)) | 0;
    return (hash ^ (hash >>> 16)) & (buckets - 1);
  };
  return distinct.sort((a, b) => bucketOf(a) - bucketOf(b));
}

/** A row as one object, or with `apart` as an object for each member. */
export function compileRowWriter(layout: Layout, members: readonly Member[], apart: boolean) {
  const writers = (apart ? members : inKettleOrder(members)).map(({ field, name }) => {
    const index = layout.require(field);
    return { index, label: `${quoteJson(name)}:`, write: compileValueWriter(layout.fields[index]) };
  });
  return ({ columns }: Batch, row: number): string => {
    const written = writers.map(
      ({ index, label, write }) => label + write(columns[index].get(row)),
    );
    return `{${written.join(apart ? '},{' : ',')}}`;
  };
}
