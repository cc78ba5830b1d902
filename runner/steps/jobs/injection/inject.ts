import { failed } from '../../../errors.js';
import { sameName, type TransformationModel } from '../../../kettle/transformation.js';
import type { XmlElement } from '../../../kettle/xml.js';
import { editAt, editItems, keepItems, withText } from './edit-xml.js';
import { FORMS } from './forms.js';
import { findTarget, type InjectionTarget } from './keys.js';

export interface Injection {
  step: string;
  key: string;
  /** One for each row of its source, or a constant. */
  values: string[] | string;
}

export function targetOf(
  template: TransformationModel,
  { step, key }: Omit<Injection, 'values'>,
): InjectionTarget {
  const model = template.steps.find(({ name }) => sameName(name, step));
  if (!model) throw failed(`it injects ${key} into "${step}", which is not in ${template.file}`);
  return findTarget(model.type, key);
}

/** The template's XML with the values in place. A constant goes into every item of a list. */
export function inject(template: TransformationModel, injections: Injection[]): XmlElement {
  const targeted = injections.map((one) => ({ ...one, target: targetOf(template, one) }));
  // Constants and a grid's cells go by the length of a list, so rows come first.
  const isLate = ({ values, target }: (typeof targeted)[number]) =>
    Number(typeof values === 'string' || target.form === 'cells');
  return targeted
    .toSorted((a, b) => isLate(a) - isLate(b))
    .reduce(
      (root, { step: name, target, values }) =>
        editItems(root, 'step', 0, (step) =>
          sameName(step.text('name'), name) ? injectInto(step, target, values) : step,
        ),
      template.element,
    );
}

function injectInto(
  step: XmlElement,
  { list, tag, form, replacesList }: InjectionTarget,
  values: Injection['values'],
): XmlElement {
  if (form === 'cells') return withCells(step, [values].flat());
  const set = (element: XmlElement, value: string | undefined) =>
    value === undefined ? element : editAt(element, tag, FORMS[form](value));
  if (typeof values === 'string') {
    return list ? editItems(step, list, 1, (item) => set(item, values)) : set(step, values);
  }
  if (!list) return set(step, values.at(-1));
  const kept = replacesList && values.length > 0 ? keepItems(step, list, values.length) : step;
  return editItems(kept, list, values.length, (item, index) => set(item, values.at(index)));
}

/** A DataGrid takes one cell from each row, line after line. */
function withCells(grid: XmlElement, cells: string[]): XmlElement {
  const width = Math.max(1, grid.all('fields/field').length);
  const lines = Math.floor(cells.length / width);
  if (lines === 0) return grid;
  return editItems(keepItems(grid, 'data/line', 0), 'data/line', lines, (line, row) =>
    editItems(line, 'item', width, (item, column) => withText(cells[row * width + column])(item)),
  );
}
