import { resolveFile } from '../../files/resolve.js';
import { createTextEncoder } from '../../files/utf8-stream.js';
import {
  choice,
  flag,
  group,
  integer,
  list,
  noEffect,
  refused,
  text,
  type Settings,
} from '../../kettle/settings.js';
import type { Row } from '../../rows/batch.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { findCharset } from '../../values/charsets.js';
import { compileFormatter, compileNullTest } from '../../values/conversion.js';
import { isYes } from '../../values/defaults.js';
import { OutputFile } from '../files/output-file.js';
import { buildOutputName, outputAffinity, outputNameSetting } from '../files/output-name.js';
import { createEscaper, requireXmlName } from './xml/markup.js';
import { escapedValue, OUTPUT_FIELD_SHAPE } from './xml/output-fields.js';

const SETTINGS = {
  encoding: text('encoding', 'UTF-8'),
  namespace: text('name_space'),
  root: text('xml_main_element'),
  rowElement: text('xml_repeat_element'),
  naming: outputNameSetting({ addsPartition: [] }),
  opensLate: flag('file/do_not_open_newfile_init'),
  omitsNulls: flag('file/omit_null_values'),
  addToResult: flag('file/add_to_result_filenames'),
  isZipped: flag('file/zipped'),
  splitsEvery: integer('file/splitevery', 0),
  parts: list(
    'fields/field',
    group({
      ...OUTPUT_FIELD_SHAPE,
      isAttribute: choice('content_type', { Element: false, Attribute: true }, false),
      unused: noEffect('nullif'),
    }),
  ),
  servlet: refused('file/servlet_output'),
};

type XmlStep = Step<Settings<typeof SETTINGS>>;

interface XmlFile {
  write(text: string): Promise<void>;
  finish(): Promise<void>;
}

export default defineStep({
  ids: ['XMLOutput'],
  summary: 'Writes rows to XML files, an element for each row.',
  departures: ['A name that XML does not allow is an error. Kettle writes an unreadable file.'],
  settings: SETTINGS,
  writes: true,
  affinity: ({ settings }) => outputAffinity(settings.naming),
  fields: sameFields,
  initialise: (step) => (step.settings.opensLate ? undefined : openXmlFile(step, 1)),
  async run(step, opened) {
    const { splitsEvery } = step.settings;
    if (!(await step.input.hasRows())) return opened?.finish();
    const write = compileRow(step, await step.input.layout());
    let file = opened ?? (await openXmlFile(step, 1));
    let count = 0;
    for await (const batch of step.input) {
      let pending = '';
      for (let row = 0; row < batch.length; row++, count++) {
        if (splitsEvery > 0 && count > 0 && count % splitsEvery === 0) {
          await file.write(pending);
          await file.finish();
          pending = '';
          file = await openXmlFile(step, count / splitsEvery + 1);
        }
        try {
          pending += write(batch.row(row));
        } catch (error) {
          step.reject(batch, row, error);
        }
      }
      await file.write(pending);
      step.metrics.output += batch.length;
      await step.output.send(batch);
    }
    await file.finish();
  },
});

/** Unlike other steps, this one puts the copy and split numbers before the date. */
function baseName(step: XmlStep, split: number): string {
  const { naming, splitsEvery } = step.settings;
  const parts = [naming.name];
  if (naming.addsCopy) parts.push(String(step.copy.number));
  if (splitsEvery > 0) parts.push(String(split).padStart(5, '0'));
  const name = naming.name && parts.join('_');
  return buildOutputName(step, { ...naming, name, addsCopy: false, extension: '' });
}

async function openXmlFile(step: XmlStep, split: number): Promise<XmlFile> {
  const { naming, encoding, namespace, root, isZipped, addToResult } = step.settings;
  const base = baseName(step, split);
  const plain = resolveFile(
    naming.extension ? `${base}.${naming.extension}` : base,
    step.run.options,
  );
  const file = isZipped ? resolveFile(`${base}.zip`, step.run.options) : plain;
  const compression = isZipped ? 'Zip' : 'None';
  const output = await OutputFile.open(step, file, {
    addToResult,
    compression,
    entryName: plain.name,
  });
  const encode = createTextEncoder(findCharset(encoding));
  const xmlns = namespace && ` xmlns="${createEscaper('woodstox', encoding).attribute(namespace)}"`;
  let opening = `<?xml version='1.0' encoding='${encoding}'?>\n<${requireXmlName(root)}${xmlns}>\n`;
  const write = (text: string) => {
    const bytes = encode(opening + text);
    opening = '';
    return output.write(bytes);
  };
  return { write, finish: () => write(`</${root}>\n`).then(() => output.finish()) };
}

function compileParts({ settings, variables }: XmlStep, layout: Layout) {
  const escaper = createEscaper('woodstox', settings.encoding);
  const isListed = settings.parts.length > 0;
  const writesNull = isYes(variables.get('KETTLE_COMPATIBILITY_XML_OUTPUT_NULL_VALUES'));
  const all = layout.fields.map((field) => ({ field, element: '', isAttribute: false }));
  return (isListed ? settings.parts : all).map(({ field, element, isAttribute }, position) => {
    const index = isListed ? layout.require(field.name) : position;
    const incoming = layout.fields[index];
    const format = compileFormatter({
      ...incoming,
      ...field,
      type: incoming.type,
      trim: incoming.trim,
    });
    const write = escapedValue(field.name, format, isAttribute ? escaper.attribute : escaper.text);
    const name = requireXmlName(element || field.name);
    const isNull = compileNullTest(incoming);
    const nullAttribute = writesNull && incoming.type === 'String' ? ` ${name}="null"` : '';
    const gap = position > 0 ? ' ' : '';
    const markup = (row: Row): string => {
      const text = write(row[index]);
      if (isAttribute) return text === null ? nullAttribute : ` ${name}="${text}"`;
      if (isListed && settings.omitsNulls && isNull(row[index])) return gap;
      return text === null ? `${gap}<${name} />` : `${gap}<${name}>${text}</${name}>`;
    };
    return { isAttribute, markup };
  });
}

function compileRow(step: XmlStep, layout: Layout): (row: Row) => string {
  const name = requireXmlName(step.settings.rowElement);
  const parts = compileParts(step, layout);
  return (row) => {
    let [start, content] = [name, ''];
    for (const { isAttribute, markup } of parts) {
      if (isAttribute) start += markup(row);
      else content += markup(row);
    }
    return content === '' ? `<${start} />\n` : `<${start}>${content}</${name}>\n`;
  };
}
