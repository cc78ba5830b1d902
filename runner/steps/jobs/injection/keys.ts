import { unsupported } from '../../../errors.js';
import { sameName } from '../../../kettle/transformation.js';
import { DATABASE_KEYS } from './database-keys.js';
import { FILE_KEYS } from './file-keys.js';
import { ROW_KEYS } from './row-keys.js';

export const INJECTION_KEYS = { ...DATABASE_KEYS, ...FILE_KEYS, ...ROW_KEYS };

export interface InjectionTarget {
  /** The path of the items, if it is a setting of each item of a list. */
  list?: string;
  tag: string;
  isFlag: boolean;
}

export function findTarget(type: string, key: string): InjectionTarget {
  const keys = Object.entries(INJECTION_KEYS).find(([id]) => sameName(id, type))?.[1] ?? {};
  if (!Object.hasOwn(keys, key))
    throw unsupported(`injecting ${key} into ${type} is not supported`);
  const [tag, list] = keys[key].replace('?', '').split(':').reverse();
  return { list, tag, isFlag: keys[key].endsWith('?') };
}
