import { flag, group, list, text, type Settings } from '../../kettle/settings.js';
import type { Row } from '../../rows/batch.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileFormatter, compileNullTest } from '../../values/conversion.js';
import { isNumeric } from '../../values/type-names.js';
import { createField, type Field } from '../../values/types.js';
import { addedField } from '../files/file-details.js';
import {
  createEscaper,
  documentDeclaration,
  inDomOrder,
  requireXmlName,
  writeElement,
} from './xml/markup.js';
import { escapedValue, OUTPUT_FIELD_SHAPE } from './xml/output-fields.js';

const SETTINGS = {
  encoding: text('encoding', 'UTF-8'),
  resultField: text('valueName'),
  root: text('xml_repeat_element'),
  omitsDeclaration: flag('file/omitXMLheader'),
  omitsNulls: flag('file/omitNullValues'),
  parts: list(
    'fields/field',
    group({
      ...OUTPUT_FIELD_SHAPE,
      nullText: text('nullif'),
      isAttribute: flag('attribute'),
      parent: text('attributeParentName'),
    }),
  ),
};

type AddXmlSettings = Settings<typeof SETTINGS>;

interface Child {
  /** Absent for the root's own text. */
  name?: string;
  text: string;
  attributes?: Map<string, string>;
}

const JAVA_NUMBER_MASK = '#,##0.###';

export default defineStep({
  ids: ['AddXML'],
  summary: 'Adds a field that holds other fields as an XML fragment.',
  departures: ['A character that XML cannot hold is an error. Kettle writes unreadable XML.'],
  settings: SETTINGS,
  fields: ({ settings, input, name }) =>
    input.append([addedField(settings.resultField, 'String', name)]),
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const write = compileFragment(step.settings, await step.input.layout());
    const output = step.output.rows(await step.outputLayout());
    for await (const batch of step.input) {
      for (let index = 0; index < batch.length; index++) {
        const row = batch.row(index);
        try {
          output.add([...row, write(row)]);
        } catch (error) {
          step.reject(batch, index, error);
        }
      }
    }
  },
});

/** Numbers always take the step's formats, dates only its mask, and the rest neither. */
function formatsOf(incoming: Field, own: Field): Field {
  const { name, type } = incoming;
  if (isNumeric(type)) return { ...own, type, mask: own.mask ?? JAVA_NUMBER_MASK };
  if (type === 'Binary') return createField(name, type, { encoding: 'UTF-8' });
  const isDate = type === 'Date' || type === 'Timestamp';
  return isDate && own.mask ? createField(name, type, { mask: own.mask }) : incoming;
}

function compileParts({ parts, encoding }: AddXmlSettings, layout: Layout) {
  const escaper = createEscaper('transformer', encoding);
  return parts.map(({ field, element, nullText, isAttribute, parent }) => {
    const index = layout.require(field.name);
    const isNull = compileNullTest(layout.fields[index]);
    const format = compileFormatter(formatsOf(layout.fields[index], field));
    const write = escapedValue(
      field.name,
      (value) => (isNull(value) ? nullText : format(value)),
      isAttribute ? escaper.attribute : escaper.text,
    );
    return {
      name: requireXmlName(element || field.name),
      index,
      isNull,
      write,
      isAttribute,
      parent,
    };
  });
}

function writeChild({ name, text, attributes = new Map() }: Child): string {
  return name === undefined ? text : writeElement(name, inDomOrder(attributes), text);
}

function compileFragment(settings: AddXmlSettings, layout: Layout): (row: Row) => string {
  const parts = compileParts(settings, layout);
  const rootName = requireXmlName(settings.root);
  const declaration = settings.omitsDeclaration ? '' : documentDeclaration(settings.encoding);
  return (row) => {
    const root: Child = { name: rootName, text: '' };
    const children: Child[] = [];
    for (const { name, index, isNull, write, isAttribute, parent } of parts) {
      if (settings.omitsNulls && isNull(row[index])) continue;
      const text = write(row[index]) ?? '';
      if (isAttribute) {
        const owner = children.find((child) => child.name === parent) ?? root;
        (owner.attributes ??= new Map()).set(name, text);
      } else {
        children.push(name === rootName ? { text } : { name, text });
      }
    }
    return declaration + writeChild({ ...root, text: children.map(writeChild).join('') });
  };
}
