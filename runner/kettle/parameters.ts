import type { VariableValues } from './variables.js';
import type { XmlElement } from './xml.js';

export interface Parameter {
  name: string;
  defaultValue: string;
  description: string;
}

export function readParameters(elements: XmlElement[]): Parameter[] {
  return elements.map((element) => ({
    name: element.text('name'),
    defaultValue: element.text('default_value'),
    description: element.text('description'),
  }));
}

/** Every declared parameter becomes a variable: its given value unless empty, else its default. */
export function activateParameters(declared: Parameter[], given: VariableValues): VariableValues {
  const values = new Map(Object.entries(given));
  return Object.fromEntries(
    declared.map(({ name, defaultValue }) => [name, values.get(name) || defaultValue]),
  );
}
