import { failed, locate, messageOf, toFailure } from '../../errors.js';
import { flag, group, list, parsed, type Settings } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileTextConversion } from '../../values/text-conversion.js';
import { quote } from '../../values/text.js';
import { isNumeric } from '../../values/type-names.js';
import type { Field, Value } from '../../values/types.js';
import { decodeText } from '../text/read/text-file.js';
import { gather } from './documents/content.js';
import { listDocuments, readDocuments, type Records } from './documents/read-documents.js';
import { documentLayout, sourceSetting } from './documents/settings.js';
import { compileJsonPath } from './json/json-path.js';
import { ExactNumber, writeJson, type Json } from './json/json-value.js';
import { parseJson } from './json/parse-json.js';
import { inputFieldShape } from './repeat.js';

const SETTINGS = {
  source: sourceSetting('valueField', 'removeSourceField'),
  columns: list(
    'fields/field',
    group({
      ...inputFieldShape(),
      repeats: flag('repeat', true),
      path: parsed('path', (path, variables) => variables.expandNames(path)),
    }),
  ),
  allowsMissing: flag('ignoreMissingPath'),
  leafToNull: flag('defaultPathLeafToNull', true),
};

type JsonSettings = Settings<typeof SETTINGS>;

export default defineStep({
  ids: ['JsonInput'],
  summary: 'Reads JSON from files, URLs or a field, with a JSONPath for each field.',
  limits: ['A document is held in memory.', 'Of the path functions, only `length()` is built.'],
  departures: [
    'A row of nulls is kept, unless a deep scan made it. Kettle drops it.',
    'If the first path finds nothing, the others still give their rows. Kettle loses them.',
    'Text after the end of the document, as in JSON Lines, is an error. Kettle drops it.',
    'A missing required file is an error. Kettle passes over it.',
  ],
  settings: SETTINGS,
  errorHop: true,
  validate: ({ settings }) => void compileColumns(settings),
  fields: documentLayout,
  initialise: listDocuments,
  run(step, listed) {
    const recordsOf = compileRecords(step.settings);
    const fromText = (text: string) => recordsOf(parseJson(text || '{}'));
    return readDocuments(step, listed, {
      errorCode: 'JsonInput001',
      emptyFile: () => fromText(''),
      fromText,
      async *fromBytes(chunks, doubt) {
        const document = parseJson((await gather(decodeText(chunks, 'UTF-8', doubt))).toString());
        if (typeof document === 'string') throw failed(`this is not JSON: ${quote(document)}`);
        yield recordsOf(document);
      },
    });
  },
});

function compileColumns({ columns }: JsonSettings) {
  return columns.map(({ field, path }) => {
    try {
      return { field, text: path, path: compileJsonPath(path), read: compileValueReader(field) };
    } catch (error) {
      throw locate(error, { field: field.name });
    }
  });
}

function compileValueReader(field: Field): (value: Json) => Value {
  const convert = compileTextConversion(field);
  const blank = field.type === 'String' ? '' : null;
  const { type } = field;
  // A JSON number has one spelling, whatever the field says of text.
  const convertNumber = isNumeric(type)
    ? compileTextConversion({ ...field, mask: '#.#', decimalSymbol: '.', groupingSymbol: ',' })
    : convert;
  return (value) => {
    if (value === null) return null;
    if (typeof value === 'string') return /^ *$/.test(value) ? blank : convert(value);
    if (typeof value === 'number') {
      if (type === 'Number' || (type === 'Integer' && Number.isInteger(value))) return value;
      return convertNumber(writeJson(value));
    }
    if (!(value instanceof ExactNumber)) return convert(writeJson(value));
    if (type === 'Number') return Number(value.text);
    return convertNumber(isNumeric(type) ? value.text.replace(/e\+?/i, 'E') : value.text);
  };
}

/** The values that the paths find are lined up: the first of each make the first row. */
function compileRecords(settings: JsonSettings): (document: Json) => Records {
  const columns = compileColumns(settings);
  const scans = columns.some(({ path }) => path.scans);
  return function* (document) {
    const found = columns.map(({ path }) => path.select(document, document, settings.leafToNull));
    const count = Math.max(1, ...found.map((values) => values.length));
    for (const [index, values] of found.entries()) {
      const { text, field } = columns[index];
      if (!settings.allowsMissing && values.every((value) => value === null)) {
        throw failed(`the path ${quote(text)} finds nothing`, { field: field.name });
      }
      if (values.length === 0 || values.length === count) continue;
      const longest = columns[found.findIndex(({ length }) => length === count)].text;
      throw failed(
        `the path ${quote(text)} finds ${values.length} values and ${quote(longest)} finds ${count}, so they cannot be lined up`,
        { field: field.name },
      );
    }
    for (let row = 0; row < count; row++) {
      if (scans && count > 1 && found.every((values) => (values[row] ?? null) === null)) continue;
      let record;
      try {
        record = columns.map(({ read }, index) => read(found[index][row] ?? null));
      } catch (error) {
        record = failed(`match ${row + 1}: ${messageOf(error)}`, { field: toFailure(error).field });
      }
      yield record;
    }
  };
}
