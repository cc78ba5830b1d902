import { XMLValidator } from '../../../kettle/fast-xml.js';
import { decode } from '../../../values/charsets.js';

export function isWellFormed(xml: string | Uint8Array): boolean {
  return XMLValidator.validate(typeof xml === 'string' ? xml : decode(xml)) === true;
}
