import { failed, locate } from '../../errors.js';
import { fieldSetting } from '../../kettle/field-setting.js';
import {
  choice,
  expanded,
  flag,
  group,
  integer,
  list,
  text,
  type Settings,
} from '../../kettle/settings.js';
import { Batch, type Row } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { decode } from '../../values/charsets.js';
import { compileFieldConversion } from '../../values/conversion.js';
import { addedField, fileDetailsSetting } from './file-details.js';
import { fileListSetting, findFiles, requireFiles } from './file-list.js';
import { fileSources, loadFile } from './file-sources.js';
import { fetchIniValue, parseIni } from './properties/ini.js';
import { inHashtableOrder, loadProperties } from './properties/java-properties.js';

const SETTINGS = {
  files: fileListSetting(),
  takesNames: flag('filefield'),
  nameField: text('filename_Field'),
  isIni: choice('file_type', { property: false, ini: true }, false),
  encoding: expanded('encoding'),
  section: expanded('section'),
  expandsValues: flag('resolvevaluevariable'),
  addsToResult: flag('isaddresult', true),
  limit: integer('limit', 0),
  columns: list(
    'fields/field',
    group({
      field: fieldSetting(),
      holds: choice('column', ['key', 'value'], 'key'),
      repeats: flag('repeat'),
    }),
  ),
  includesFile: flag('include'),
  fileField: expanded('include_field'),
  includesRowNumber: flag('rownum'),
  rowNumberField: expanded('rownum_field'),
  restartsRowNumber: flag('resetrownumber'),
  includesSection: flag('ini_section'),
  sectionField: expanded('ini_section_field'),
  details: fileDetailsSetting(),
};

type PropertySettings = Settings<typeof SETTINGS>;

interface Property {
  key: string;
  value: string | null;
  section: string | null;
}

export default defineStep({
  ids: ['PropertyInput'],
  summary: 'Writes a row for each key of Java properties files or INI files.',
  limits: [
    'As in Kettle, the encoding applies to INI files only; properties files are ISO-8859-1.',
  ],
  settings: SETTINGS,
  errorHop: true,
  fields: ({ settings, name, input, variables }) =>
    (settings.takesNames ? input : Layout.EMPTY).append([
      ...settings.columns.map(({ field }) => ({
        ...field,
        name: variables.expand(field.name),
        trim: 'none' as const,
        origin: name,
      })),
      ...extras(settings).map((one) => addedField(one.name, one.type, name, one.length)),
      ...settings.details.fields(name),
    ]),
  async run(step) {
    const { settings } = step;
    const { takesNames, nameField, limit } = settings;
    const listed = requireFiles(await findFiles(step, takesNames ? [] : settings.files));
    if (!takesNames && listed.length === 0) throw failed('no file matches its list of files');
    const writer = step.output.rows(await step.outputLayout());
    const convert = compileColumns(step);
    const added = extras(settings);
    let number = 1;
    for await (const source of fileSources(step, listed, takesNames ? nameField : undefined)) {
      const {
        file,
        info,
        leading,
        origin = { batch: new Batch(Layout.EMPTY, [], 1), row: 0 },
      } = source;
      // Kettle starts again from 0, not 1.
      if (settings.restartsRowNumber) number = 0;
      if (settings.addsToResult) step.addResultFile(file.url);
      const details = settings.details.values(file, info);
      for (const property of propertiesIn(await loadFile(source), file.path, settings)) {
        try {
          const known = { file: file.path, number, section: property.section };
          writer.add([
            ...leading,
            ...convert(property),
            ...added.map((one) => known[one.holds]),
            ...details,
          ]);
          step.metrics.input++;
          number++;
        } catch (error) {
          step.reject(origin.batch, origin.row, locate(error, { file: file.path }), {
            code: 'PropertyInput001',
          });
        }
        if (limit > 0 && number > limit) return;
        if (writer.isFull) await writer.flush();
      }
    }
  },
});

function extras(settings: PropertySettings) {
  const all = [
    {
      holds: 'file',
      isOn: settings.includesFile,
      name: settings.fileField,
      type: 'String',
      length: 500,
    },
    {
      holds: 'number',
      isOn: settings.includesRowNumber,
      name: settings.rowNumberField,
      type: 'Integer',
      length: 10,
    },
    {
      holds: 'section',
      isOn: settings.includesSection,
      name: settings.sectionField,
      type: 'String',
      length: 500,
    },
  ] as const;
  return all.filter(({ isOn, name }) => isOn && name !== '');
}

function propertiesIn(bytes: Buffer, file: string, settings: PropertySettings): Property[] {
  if (!settings.isIni) {
    return inHashtableOrder(loadProperties(bytes)).map(([key, value]) => ({
      key,
      value,
      section: null,
    }));
  }
  const sections = parseIni(decode(bytes, settings.encoding));
  return (settings.section ? [settings.section] : [...sections.keys()]).flatMap((section) => {
    const keys = sections.get(section)?.keys();
    if (!keys) throw failed(`it has no section [${section}]`, { file });
    return [...keys].map((key) => ({ key, value: fetchIniValue(sections, section, key), section }));
  });
}

function compileColumns({
  settings,
  variables,
}: Step<PropertySettings>): (property: Property) => Row {
  const conversions = settings.columns.map(({ field }) =>
    compileFieldConversion({ ...field, type: 'String' }, field),
  );
  let previous: Row | undefined;
  return ({ key, value }) => {
    const texts = { key, value: settings.expandsValues && value ? variables.expand(value) : value };
    previous = settings.columns.map(({ holds, repeats }, index) =>
      repeats && previous && !texts[holds] ? previous[index] : conversions[index](texts[holds]),
    );
    return previous;
  };
}
