import { fieldSetting } from '../../kettle/field-setting.js';
import { text } from '../../kettle/settings.js';

/** A field that is read from a part of a String. */
export const parsedField = {
  field: fieldSetting({ trim: 'trimtype' }),
  nullIf: text('nullif'),
  ifNull: text('ifnull'),
};
