import fs from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { locate } from '../../errors.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { parsePlainCell } from '../../rows/plain-cells.js';
import { parseValueType } from '../../values/type-names.js';
import { createField, type Field } from '../../values/types.js';
import type { CapturedStep } from '../capture-format.js';

// A data file is UTF-8 CSV with a header of `name:Type` and plain cells.
// An empty cell is null, and "" is an empty String.

/** `known` gives the type and formats of each field that it has. */
export async function readDataFile(file: string, known = Layout.EMPTY): Promise<Batch> {
  try {
    const [header = [], ...lines] = parse(await fs.readFile(file), {
      bom: true,
      cast: (text, { quoting }) => (text === '' && !quoting ? null : text),
    }) as (string | null)[][];
    const fields = header.map((cell) => fieldOf(cell ?? '', known));
    const rows = lines.map((cells, index) => {
      try {
        return cells.map((cell, i) => parsePlainCell(cell, fields[i]));
      } catch (error) {
        throw locate(error, { row: index + 1 });
      }
    });
    return Batch.fromRows(new Layout(fields), rows);
  } catch (error) {
    throw locate(error, { file });
  }
}

function fieldOf(heading: string, known: Layout): Field {
  const [, typedName = '', typeName = ''] = /^(.*):([A-Za-z]+)$/s.exec(heading) ?? [];
  const type = parseValueType(typeName);
  const name = type === 'None' ? heading : typedName;
  const declared: Field | undefined = known.fields[known.indexOf(name)];
  if (declared && (type === 'None' || type === declared.type)) {
    return { ...declared, name, lazy: undefined };
  }
  return createField(name, type === 'None' ? 'String' : type);
}

/** The header and each row, as the lines of a data file. */
export function formatLines({ fields, rows }: Pick<CapturedStep, 'fields' | 'rows'>): string[] {
  if (fields.length === 0) return [];
  const header = fields.map(({ name, type }) => `${name}:${type}`);
  const texts = rows.map((row) => row.map((cell) => (cell === null ? null : String(cell))));
  return [header, ...texts].map((cells) =>
    cells.map((cell) => (cell === '' ? '""' : stringify([[cell]], { eof: false }))).join(','),
  );
}
