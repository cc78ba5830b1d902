import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { locate } from '../../errors.js';
import { resolveFile } from '../../files/resolve.js';
import {
  choice,
  expanded,
  flag,
  group,
  list,
  noEffect,
  text,
  type Settings,
} from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { isNumeric } from '../../values/type-names.js';
import { addedField } from '../files/file-details.js';
import { textsOf } from '../files/file-list.js';
import { addToRows } from '../files/file-sources.js';
import { readXmlFile } from './xml/schemas.js';
import { requireXsltproc, Stylesheet } from './xml/stylesheet.js';
import { xpathLiteral } from './xml/tree.js';

const OUTPUT_PROPERTIES = [
  ...['method', 'version', 'encoding', 'standalone', 'indent', 'omit-xml-declaration'],
  ...['doctype-public', 'doctype-system', 'media-type'],
];

const SETTINGS = {
  xmlField: text('fieldname'),
  resultField: expanded('resultfieldname'),
  stylesheetFile: expanded('xslfilename'),
  stylesheetIsInField: flag('xslfilefielduse'),
  stylesheetField: text('xslfilefield'),
  fieldNamesFile: flag('xslfieldisafile', true),
  parameters: list(
    'parameters/parameter',
    group({ name: expanded('name'), field: expanded('field') }),
  ),
  output: list(
    'outputproperties/outputproperty',
    group({ name: choice<string>('name', OUTPUT_PROPERTIES, 'method'), value: expanded('value') }),
  ),
  processor: noEffect('xslfactory'),
};

type XsltStep = Step<Settings<typeof SETTINGS>>;

export default defineStep({
  ids: ['XSLT'],
  summary: 'Transforms the XML in a field with an XSLT 1.0 stylesheet.',
  limits: [
    "It runs libxslt's `xsltproc` once for each row. The image has that program; elsewhere, install it.",
    'A stylesheet of version 2.0 or later fails, as does one that calls Java.',
    "Indented and HTML output has libxslt's white space, not Java's.",
    'What a stylesheet includes or reads must be a local file, and it can write none.',
  ],
  settings: SETTINGS,
  errorHop: true,
  fields: ({ settings, input, name }) =>
    input.append([addedField(settings.resultField, 'String', name)]),
  async initialise({ run }) {
    await requireXsltproc(run.signal);
    const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'samovar-xslt-'));
    run.onClose(() => fs.rm(folder, { recursive: true, force: true }));
    return folder;
  },
  async run(step, folder) {
    const { xmlField, stylesheetIsInField, stylesheetField, stylesheetFile } = step.settings;
    const stylesheets = new Map<string, Stylesheet>();
    if (!stylesheetIsInField && (await step.input.hasRows())) {
      stylesheets.set(stylesheetFile, await loadStylesheet(step, stylesheetFile, folder));
    }
    await addToRows(step, 'XSLT01', (batch) => {
      const xmlOf = textsOf(batch, xmlField);
      const sourceOf = stylesheetIsInField ? textsOf(batch, stylesheetField) : () => stylesheetFile;
      const parametersOf = bindParameters(step, batch);
      return async (row) => {
        const source = sourceOf(row);
        const stylesheet = stylesheets.get(source) ?? (await loadStylesheet(step, source, folder));
        stylesheets.set(source, stylesheet);
        return [await stylesheet.apply(xmlOf(row), parametersOf(row), step.run.signal)];
      };
    });
  },
});

/** `source` is the stylesheet's file name, or its text. */
async function loadStylesheet({ settings, run }: XsltStep, source: string, folder: string) {
  const output = Object.fromEntries(settings.output.map(({ name, value }) => [name, value]));
  if (settings.stylesheetIsInField && !settings.fieldNamesFile) {
    return Stylesheet.create(source, output, folder);
  }
  const file = resolveFile(source, run.options);
  try {
    return await Stylesheet.create((await readXmlFile(file)).toString(), output, folder);
  } catch (error) {
    throw locate(error, { file: file.path });
  }
}

/** Numbers and Booleans keep their type. A null leaves the stylesheet's default. */
function bindParameters({ settings }: XsltStep, batch: Batch) {
  const bound = settings.parameters.map(({ name, field }) => {
    const index = batch.layout.require(field);
    const isNumber = isNumeric(batch.layout.fields[index].type);
    return { name, column: batch.columns[index], isNumber, textOf: textsOf(batch, field) };
  });
  return (row: number) =>
    bound.flatMap(({ name, column, isNumber, textOf }): [string, string][] => {
      const value = column.get(row);
      if (value === null) return [];
      if (typeof value === 'boolean') return [[name, `${value}()`]];
      return [[name, isNumber ? String(value) : xpathLiteral(textOf(row))]];
    });
}
