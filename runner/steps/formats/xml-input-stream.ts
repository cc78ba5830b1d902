import { locate } from '../../errors.js';
import { readChunks } from '../../files/compression.js';
import { resolveFile } from '../../files/resolve.js';
import {
  derived,
  expanded,
  expandedInteger,
  flag,
  group,
  text,
  type Settings,
} from '../../kettle/settings.js';
import type { Row } from '../../rows/batch.js';
import { defineStep } from '../../transformation/declaration.js';
import type { RowWriter, Step } from '../../transformation/step.js';
import type { Value, ValueType } from '../../values/types.js';
import { addedField } from '../files/file-details.js';
import { namesFromField } from '../files/file-list.js';
import { decodeXml } from './xml/decode-xml.js';
import { EVENT_CODES, readEvents, type XmlEvent } from './xml/events.js';

type Read = (event: XmlEvent, rowNumber: number, file: string | null) => Value;

/** Text with no length of its own takes the step's default length. */
function column(tag: string, type: ValueType, read: Read, length?: number) {
  const nameTag = `${tag[0].toLowerCase()}${tag.slice(1)}Field`;
  const parts = group({ isOn: flag(`include${tag}Field`), name: expanded(nameTag) });
  return derived(parts, ({ isOn, name }) => (isOn ? [{ name, type, read, length }] : []));
}

const COLUMNS = group({
  file: column('Filename', 'String', (_event, _rowNumber, file) => file, 256),
  rowNumber: column('RowNumber', 'Integer', (_event, rowNumber) => rowNumber, 10),
  code: column('DataTypeNumeric', 'Integer', ({ type }) => EVENT_CODES[type], 10),
  type: column('DataTypeDescription', 'String', ({ type }) => type, 25),
  line: column('XmlLocationLine', 'Integer', ({ line }) => line, 10),
  column: column('XmlLocationColumn', 'Integer', (event) => event.column, 10),
  id: column('XmlElementID', 'Integer', ({ scope }) => scope.id, 10),
  parentId: column('XmlParentElementID', 'Integer', ({ scope }) => scope.parent?.id ?? null, 10),
  level: column('XmlElementLevel', 'Integer', ({ scope }) => scope.level, 10),
  path: column('XmlPath', 'String', ({ scope }) => scope.path),
  parentPath: column('XmlParentPath', 'String', ({ scope }) => scope.parent?.path ?? null),
  name: column('XmlDataName', 'String', ({ name }) => name),
  value: column('XmlDataValue', 'String', ({ value }) => value),
});

const SETTINGS = {
  /** With an input, the field that names the files. */
  file: expanded('filename'),
  isInField: flag('sourceFromInput'),
  field: text('sourceFieldName'),
  addsToResult: flag('addResultFile'),
  skipped: expandedInteger('nrRowsToSkip', 0),
  limit: expandedInteger('rowLimit', 0),
  textLength: expandedInteger('defaultStringLen', 1024),
  encoding: expanded('encoding', 'UTF-8'),
  showsNamespaces: flag('enableNamespaces'),
  trims: flag('enableTrim'),
  columns: derived(COLUMNS, (all) => Object.values(all).flat()),
  hasValues: flag('includeXmlDataValueField'),
};

type StreamStep = Step<Settings<typeof SETTINGS>>;

interface Source {
  chunks: AsyncIterable<Buffer> | Iterable<string>;
  file: string | null;
  leading: Row;
}

export default defineStep({
  ids: ['XMLInputStream'],
  summary: 'Reads XML of any size as a row for each start, attribute, text and end.',
  limits: ['A DTD is never read, so an entity from one is an error.'],
  settings: SETTINGS,
  fields: ({ settings: { columns, textLength }, input, name: origin }) =>
    input.append(
      columns.map(({ name, type, length = textLength }) => addedField(name, type, origin, length)),
    ),
  async run(step) {
    const output = step.output.rows(await step.outputLayout());
    for await (const source of sourcesOf(step)) {
      const isAtLimit = await sendEvents(step, source, output).catch((error: unknown) => {
        throw locate(error, source.file ? { file: source.file } : { field: step.settings.field });
      });
      if (isAtLimit) return;
    }
  },
});

async function* sourcesOf(step: StreamStep): AsyncGenerator<Source> {
  const { file, isInField, field, encoding, addsToResult } = step.settings;
  const fromFile = (name: string, leading: Row): Source => {
    const found = resolveFile(name, step.run.options);
    if (addsToResult) step.addResultFile(found.url);
    return { chunks: decodeXml(readChunks(found), encoding), file: name, leading };
  };
  if (!step.input.connected && !isInField) yield fromFile(file, []);
  for await (const { name, batch, row } of namesFromField(step.input, isInField ? field : file)) {
    const leading = batch.row(row);
    yield isInField ? { chunks: [name], file: null, leading } : fromFile(name, leading);
  }
}

/** Kettle looks at the limit only after a text, or a start with all its attributes. */
function mayStopBetween(last: XmlEvent | undefined, next: XmlEvent): boolean {
  return last?.type !== 'END_ELEMENT' && next.type !== 'ATTRIBUTE' && next.type !== 'NAMESPACE';
}

/** Whether the row limit was reached. */
async function sendEvents(step: StreamStep, source: Source, output: RowWriter): Promise<boolean> {
  const { columns, skipped, limit, hasValues } = step.settings;
  let count = 0;
  let last: XmlEvent | undefined;
  for await (const events of readEvents(source.chunks, step.settings)) {
    for (const event of events) {
      if (!hasValues && event.type === 'CHARACTERS') continue;
      if (limit > 0 && count >= limit && mayStopBetween(last, event)) return true;
      last = event;
      step.metrics.input++;
      if (++count <= skipped) continue;
      output.add([
        ...source.leading,
        ...columns.map(({ read }) => read(event, count, source.file)),
      ]);
      if (output.isFull) await output.flush();
    }
  }
  return false;
}
