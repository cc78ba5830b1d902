import { locate } from '../../errors.js';
import { fieldSetting } from '../../kettle/field-setting.js';
import {
  choice,
  expanded,
  flag,
  group,
  integer,
  list,
  noEffect,
  text,
} from '../../kettle/settings.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { findCharset, type Charset } from '../../values/charsets.js';
import { compileFieldConversion } from '../../values/conversion.js';
import type { Field, Value } from '../../values/types.js';
import { addedField, fileDetailsSetting } from './file-details.js';
import { fileListSetting, findFiles, requireFiles } from './file-list.js';
import { fileSources, loadFile } from './file-sources.js';

interface Element {
  field: Field;
  holds: 'content' | 'size';
}

export default defineStep({
  ids: ['LoadFileInput'],
  summary: 'Writes one row for each file, with its whole content or its size.',
  limits: ['As in Kettle, an error hop gets no rows: any error fails the step.'],
  departures: ['Trimming leaves the encoding of the content, and any Binary field, alone.'],
  settings: {
    files: fileListSetting(),
    takesNames: flag('IsInFields'),
    nameField: text('DynamicFilenameField'),
    skipsEmpty: flag('IsIgnoreEmptyFile'),
    skipsMissing: flag('IsIgnoreMissingPath'),
    addsToResult: flag('addresultfile'),
    encoding: expanded('encoding'),
    limit: integer('limit', 0),
    elements: list(
      'fields/field',
      group({
        field: fieldSetting({}, 'None'),
        holds: choice('element_type', ['content', 'size'], 'content'),
        neverNull: noEffect('repeat'),
      }),
    ),
    includesFile: flag('include'),
    fileField: expanded('include_field'),
    includesRowNumber: flag('rownum'),
    rowNumberField: expanded('rownum_field'),
    details: fileDetailsSetting({ size: [] }),
  },
  errorHop: true,
  fields: ({ settings, name, input, variables }) =>
    (settings.takesNames ? input : Layout.EMPTY).append([
      ...settings.elements.map((one) => ({
        ...typed(one),
        name: variables.expand(one.field.name),
        origin: name,
      })),
      ...(settings.includesFile ? [addedField(settings.fileField, 'String', name, 250)] : []),
      ...(settings.includesRowNumber ? [addedField(settings.rowNumberField, 'Integer', name)] : []),
      ...settings.details.fields(name),
    ]),
  async initialise(step) {
    const { takesNames, files } = step.settings;
    return requireFiles(await findFiles(step, takesNames ? [] : files));
  },
  async run(step, listed) {
    const { settings, metrics } = step;
    const charset = findCharset(settings.encoding);
    const readers = settings.elements.map((element) => compileElement(element, charset));
    const writer = step.output.rows(await step.outputLayout());
    for await (const source of fileSources(
      step,
      listed,
      settings.takesNames ? settings.nameField : undefined,
    )) {
      const { file, info, leading } = source;
      if (info ? settings.skipsEmpty && info.size === 0 : settings.skipsMissing) continue;
      const content = await loadFile(source);
      if (settings.addsToResult) step.addResultFile(file.url);
      metrics.input++;
      try {
        writer.add([
          ...leading,
          ...readers.map((read) => read(content)),
          ...(settings.includesFile ? [file.path] : []),
          ...(settings.includesRowNumber ? [metrics.input] : []),
          ...settings.details.values(file, info),
        ]);
      } catch (error) {
        throw locate(error, { file: file.path });
      }
      await writer.flush();
      if (metrics.input === settings.limit) return;
    }
  },
});

function typed({ field, holds }: Element): Field {
  if (field.type !== 'None') return field;
  return { ...field, type: holds === 'size' ? 'Integer' : 'String' };
}

function compileElement(element: Element, charset: Charset): (content: Buffer) => Value {
  const field = typed(element);
  const convert = compileFieldConversion({ ...field, type: 'String' }, field);
  if (element.holds === 'size') return (content) => convert(String(content.length));
  return field.type === 'Binary'
    ? (content) => content
    : (content) => convert(charset.decode(content));
}
