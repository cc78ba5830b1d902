/**
 * Kettle's injection keys, and the tag that each sets. A `:` follows the path of a list, with one
 * item for each row. A final `?` marks a flag, and a `|` comes before any other form of forms.ts.
 */
export type Keys = Record<string, string>;

export function each(list: string, keys: Keys): Keys {
  return Object.fromEntries(Object.entries(keys).map(([key, tag]) => [key, `${list}:${tag}`]));
}

export function prefixed(prefix: string, keys: Keys): Keys {
  return Object.fromEntries(Object.entries(keys).map(([key, tag]) => [prefix + key, tag]));
}

/** The keys that most lists of fields share. */
export const FIELD = {
  ...{ TYPE: 'type', FORMAT: 'format', LENGTH: 'length', PRECISION: 'precision' },
  ...{ CURRENCY: 'currency', DECIMAL: 'decimal', GROUP: 'group' },
};
