import type { CellStyle, Look } from './editable.js';
import {
  insertAfter,
  ofType,
  readText,
  record,
  TYPE,
  writeText,
  type XlsRecord,
} from './xls-records.js';

/** The first 15 are named styles, which no cell uses directly. */
export const PLAIN_STYLE = 15;
const FIRST_CUSTOM_FORMAT = 164;
const AUTOMATIC_COLOUR = 0x7fff;
const NO_FILL = 0x20c0;
const AT_BOTTOM = 0x20;
const SOLID_FILL = 0x0400;
const OVERRIDES_ALL = 0xfc00;

function fontRecord({ font, size, isBold, isItalic, underline = 0, colour }: Look): XlsRecord {
  const [flags, weight] = [isItalic ? 2 : 0, isBold ? 700 : 400];
  const fields = [size * 20, flags, colour ?? AUTOMATIC_COLOUR, weight, 0, underline, 0];
  return record(TYPE.Font, ...fields, writeText(font, 1));
}

function cellStyleRecord(font: number, { alignment = 0, rotation = 0, background }: Partial<Look>) {
  const fill = background === undefined ? [0, NO_FILL] : [SOLID_FILL, 0x2080 | background];
  const placing = (rotation << 8) | AT_BOTTOM | alignment;
  return record(TYPE.XF, font, 0, 1, placing, OVERRIDES_ALL, 0, 0, 0, ...fill);
}

/** The fonts and styles that every workbook must have. */
export function plainStyleRecords(): XlsRecord[] {
  const named = () => record(TYPE.XF, 0, 0, 0xfff5, AT_BOTTOM, 0, 0, 0, 0, 0, NO_FILL);
  return [
    ...Array.from({ length: 4 }, () => fontRecord({ font: 'Arial', size: 10 })),
    ...Array.from({ length: PLAIN_STYLE }, named),
    cellStyleRecord(0, {}),
    record(TYPE.Style, 0x8000, 0xff00),
  ];
}

/** The number of a style like `base` with the look and number format asked for. */
export function addStyle(
  globals: XlsRecord[],
  base: number,
  { look, numberFormat }: CellStyle,
): number {
  if (!look && !numberFormat) return base;
  const wanted = look
    ? cellStyleRecord(fontNumber(globals, look), look)
    : record(TYPE.XF, ofType(globals, TYPE.XF)[base].data);
  if (numberFormat) wanted.data.writeUInt16LE(formatNumber(globals, numberFormat), 2);
  wanted.data.writeUInt16LE(wanted.data.readUInt16LE(8) | OVERRIDES_ALL, 8);
  return intern(globals, wanted);
}

/** Its place among the records of its type. Appending again and again must not add more. */
function intern(globals: XlsRecord[], wanted: XlsRecord): number {
  const known = ofType(globals, wanted.type);
  const index = known.findIndex(({ data }) => data.equals(wanted.data));
  if (index < 0) insertAfter(globals, [wanted.type], wanted);
  return index < 0 ? known.length : index;
}

/** No font has the number 4. */
function fontNumber(globals: XlsRecord[], look: Look): number {
  const index = intern(globals, fontRecord(look));
  return index < 4 ? index : index + 1;
}

function formatNumber(globals: XlsRecord[], code: string): number {
  const formats = ofType(globals, TYPE.Format);
  const numberOf = ({ data }: XlsRecord) => data.readUInt16LE(0);
  const known = formats.find(({ data }) => readText(data, 2, 2) === code);
  if (known) return numberOf(known);
  const number = Math.max(FIRST_CUSTOM_FORMAT - 1, ...formats.map(numberOf)) + 1;
  insertAfter(globals, [TYPE.Font, TYPE.Format], record(TYPE.Format, number, writeText(code, 2)));
  return number;
}
