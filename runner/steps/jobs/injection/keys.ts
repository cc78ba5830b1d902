import { unsupported } from '../../../errors.js';
import { sameName } from '../../../kettle/transformation.js';
import { DATABASE_KEYS } from './database-keys.js';
import { FIELD_KEYS } from './field-keys.js';
import { FILE_KEYS } from './file-keys.js';
import { ROW_KEYS } from './row-keys.js';

export const INJECTION_KEYS = { ...DATABASE_KEYS, ...FIELD_KEYS, ...FILE_KEYS, ...ROW_KEYS };

/** These have Kettle's older kind of injection, in which the rows replace a whole list. */
const REPLACING_TYPES = [
  ...['CsvInput', 'DataGrid', 'Denormaliser', 'FixedInput'],
  ...['GroupBy', 'Janino', 'TableOutput'],
];

export interface InjectionTarget {
  /** The path of the items, if it is a setting of each item of a list. */
  list?: string;
  tag: string;
  form: string;
  /** Whether the template's items past the last row are dropped. */
  replacesList: boolean;
}

export function findTarget(type: string, key: string): InjectionTarget {
  const keys = Object.entries(INJECTION_KEYS).find(([id]) => sameName(id, type))?.[1] ?? {};
  if (!Object.hasOwn(keys, key)) {
    throw unsupported(`injecting ${key} into ${type} is not supported`);
  }
  const [place, form = 'text'] = keys[key].replace('?', '|flag').split('|');
  const [tag, list] = place.split(':').reverse();
  return { list, tag, form, replacesList: REPLACING_TYPES.some((id) => sameName(id, type)) };
}
