import type { XmlDocument } from 'libxml2-wasm';
import { messageOf } from '../../errors.js';
import { resolveFile } from '../../files/resolve.js';
import { choice, expanded, flag, noEffect, text, type Settings } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { addedField } from '../files/file-details.js';
import { textsOf } from '../files/file-list.js';
import { addToRows } from '../files/file-sources.js';
import { loadSchema, readXmlFile, type Schema } from './xml/schemas.js';
import { describeXmlError, parseXml } from './xml/tree.js';

const SETTINGS = {
  xmlField: text('xmlstream'),
  namesFile: flag('xmlsourcefile'),
  schemaIsInField: choice('xsdsource', { filename: false, fieldname: true }, false),
  schemaFile: expanded('xdsfilename'),
  schemaField: text('xsddefinedfield'),
  resultField: expanded('resultfieldname'),
  givesText: flag('outputstringfield'),
  validText: expanded('ifxmlvalid'),
  invalidText: expanded('ifxmlunvalid'),
  addsMessage: flag('addvalidationmsg'),
  messageField: expanded('validationmsgfield'),
  entities: noEffect('allowExternalEntities'),
};

type XsdStep = Step<Settings<typeof SETTINGS>>;

export default defineStep({
  ids: ['XSDValidator'],
  summary: 'Checks the XML in a field or file against an XML Schema.',
  limits: [
    "The message has libxml2's wording, not Java's.",
    'A schema may include others by relative path only, and a document cannot name its own.',
    'A document with entities from a DTD is invalid, even where external entities are allowed.',
  ],
  departures: ['A broken schema is an error. Kettle calls every row invalid.'],
  settings: SETTINGS,
  errorHop: true,
  fields: ({ settings: { resultField, givesText, addsMessage, messageField }, input, name }) =>
    input.append([
      addedField(resultField, givesText ? 'String' : 'Boolean', name),
      ...(addsMessage ? [addedField(messageField, 'String', name)] : []),
    ]),
  async run(step) {
    const schemas = new Map<string, Schema>();
    step.run.onClose(() => schemas.forEach((schema) => schema.dispose()));
    await addToRows(step, 'XSD001', (batch) => bindValidation(step, batch, schemas));
  },
});

function bindValidation({ settings, run }: XsdStep, batch: Batch, schemas: Map<string, Schema>) {
  const { xmlField, namesFile, schemaIsInField, schemaField, schemaFile } = settings;
  const xmlOf = textsOf(batch, xmlField);
  const schemaNameOf = schemaIsInField ? textsOf(batch, schemaField) : () => schemaFile;
  return async (row: number) => {
    const name = schemaNameOf(row);
    const schema = schemas.get(name) ?? (await loadSchema(resolveFile(name, run.options)));
    schemas.set(name, schema);
    const value = xmlOf(row);
    const xml = namesFile ? await readXmlFile(resolveFile(value, run.options)) : Buffer.from(value);
    const fault = faultOf(xml, schema);
    const label = fault === null ? settings.validText : settings.invalidText;
    const result = settings.givesText ? label || null : fault === null;
    return settings.addsMessage ? [result, fault] : [result];
  };
}

function faultOf(xml: Buffer, { validator }: Schema): string | null {
  let document: XmlDocument | undefined;
  try {
    document = parseXml(xml);
    validator.validate(document);
    return null;
  } catch (error) {
    return document ? describeXmlError(error) : messageOf(error);
  } finally {
    document?.dispose();
  }
}
