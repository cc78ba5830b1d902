import { fieldSetting, type FieldTags } from '../../kettle/field-setting.js';
import { flag } from '../../kettle/settings.js';
import type { Row } from '../../rows/batch.js';
import { compileNullTest } from '../../values/conversion.js';
import type { Field } from '../../values/types.js';

export interface InputField {
  field: Field;
  repeats: boolean;
}

export function inputFieldShape(tags?: FieldTags) {
  return { field: fieldSetting(tags), repeats: flag('repeat') };
}

/** Fills a row's empty "repeat" fields, which start at `offset`, from the row before. */
export function createRepeater(fields: readonly InputField[]): (row: Row, offset?: number) => void {
  const repeating = fields.flatMap(({ field, repeats }, index) =>
    repeats ? [{ index, isNull: compileNullTest(field) }] : [],
  );
  const previous: Row = [];
  return (row, offset = 0) => {
    for (const { index, isNull } of repeating) {
      if (isNull(row[offset + index]) && index in previous) row[offset + index] = previous[index];
      previous[index] = row[offset + index];
    }
  };
}
