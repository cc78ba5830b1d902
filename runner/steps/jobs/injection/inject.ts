import { failed } from '../../../errors.js';
import { sameName, type TransformationModel } from '../../../kettle/transformation.js';
import type { XmlElement } from '../../../kettle/xml.js';
import { editAt, editItems, withText } from './edit-xml.js';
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
  const isConstant = ({ values }: Injection) => Number(typeof values === 'string');
  return injections
    .toSorted((a, b) => isConstant(a) - isConstant(b))
    .reduce((root, injection) => {
      const target = targetOf(template, injection);
      return editItems(root, 'step', 0, (step) =>
        sameName(step.text('name'), injection.step)
          ? injectInto(step, target, injection.values)
          : step,
      );
    }, template.element);
}

function injectInto(
  step: XmlElement,
  { list, tag, isFlag }: InjectionTarget,
  values: Injection['values'],
): XmlElement {
  const set = (element: XmlElement, value: string | undefined) => {
    if (value === undefined) return element;
    const flag = /^(y|yes|true)$/i.test(value) ? 'Y' : 'N';
    return editAt(element, tag, withText(isFlag ? flag : value));
  };
  if (typeof values === 'string') {
    return list ? editItems(step, list, 1, (item) => set(item, values)) : set(step, values);
  }
  if (!list) return set(step, values.at(-1));
  return editItems(step, list, values.length, (item, index) => set(item, values.at(index)));
}
