/**
 * Kettle's injection keys, and the tag that each sets. A `:` follows the path of a list, with one
 * item for each row, and a final `?` marks a flag.
 */
export type Keys = Record<string, string>;

export function each(list: string, keys: Keys): Keys {
  return Object.fromEntries(Object.entries(keys).map(([key, tag]) => [key, `${list}:${tag}`]));
}

export function prefixed(prefix: string, keys: Keys): Keys {
  return Object.fromEntries(Object.entries(keys).map(([key, tag]) => [prefix + key, tag]));
}
