import { failed } from '../../../../errors.js';

/** Record types, by their names in Microsoft's [MS-XLS]. */
export const TYPE = {
  Formula: 0x06,
  EOF: 0x0a,
  Protect: 0x12,
  Password: 0x13,
  Date1904: 0x22,
  FilePass: 0x2f,
  Font: 0x31,
  Continue: 0x3c,
  Window1: 0x3d,
  CodePage: 0x42,
  DefColWidth: 0x55,
  Obj: 0x5d,
  Uncalced: 0x5e,
  ColInfo: 0x7d,
  BoundSheet: 0x85,
  MulRk: 0xbd,
  MulBlank: 0xbe,
  DBCell: 0xd7,
  XF: 0xe0,
  MergeCells: 0xe5,
  SST: 0xfc,
  LabelSst: 0xfd,
  ExtSST: 0xff,
  RRTabId: 0x13d,
  CondFmt: 0x1b0,
  HLink: 0x1b8,
  Dv: 0x1be,
  Dimensions: 0x200,
  Blank: 0x201,
  Number: 0x203,
  Label: 0x204,
  BoolErr: 0x205,
  String: 0x207,
  Row: 0x208,
  Index: 0x20b,
  Array: 0x221,
  Table: 0x236,
  Window2: 0x23e,
  RK: 0x27e,
  Style: 0x293,
  Format: 0x41e,
  ShrFmla: 0x4bc,
  BOF: 0x809,
  XFCRC: 0x87c,
};

export const BIFF8 = 0x600;
export const LONGEST_RECORD = 8224;

export interface XlsRecord {
  type: number;
  data: Buffer;
}

/** Numbers are 16-bit words. */
export function record(type: number, ...fields: (number | Buffer)[]): XlsRecord {
  const bytesOf = (field: number | Buffer) =>
    typeof field === 'number' ? Buffer.of(field & 0xff, field >> 8) : field;
  return { type, data: Buffer.concat(fields.map(bytesOf)) };
}

export function startRecord(kind: 'workbook' | 'sheet'): XlsRecord {
  return record(TYPE.BOF, BIFF8, kind === 'sheet' ? 0x10 : 0x05, 0x0dbb, 0x07cc, 0, 0, 6, 0);
}

export function writeText(text: string, lengthBytes: 1 | 2): Buffer {
  const bytes = Buffer.alloc(lengthBytes + 1 + 2 * text.length);
  bytes.writeUIntLE(text.length, 0, lengthBytes);
  bytes[lengthBytes] = 1;
  bytes.write(text, lengthBytes + 1, 'utf16le');
  return bytes;
}

export function readText(data: Buffer, at: number, lengthBytes: 1 | 2): string {
  const isWide = (data[at + lengthBytes] & 1) === 1;
  const start = at + lengthBytes + 1;
  const size = data.readUIntLE(at, lengthBytes) * (isWide ? 2 : 1);
  return data.toString(isWide ? 'utf16le' : 'latin1', start, start + size);
}

/** These only speed up reading, and go stale with any change. */
const INDEXES = new Set([TYPE.Index, TYPE.DBCell, TYPE.ExtSST, TYPE.RRTabId, TYPE.XFCRC]);

/** From a BOF to its EOF, with any charts inside. */
export function readSubstream(stream: Buffer, start: number): XlsRecord[] {
  const records: XlsRecord[] = [];
  let [at, depth, isKept] = [start, 0, true];
  do {
    if (at + 4 > stream.length) throw failed('the workbook is damaged: it is cut short');
    const [type, end] = [stream.readUInt16LE(at), at + 4 + stream.readUInt16LE(at + 2)];
    if (type === TYPE.FilePass) throw failed('the workbook is encrypted');
    if (type !== TYPE.Continue) isKept = !INDEXES.has(type);
    if (isKept) records.push({ type, data: stream.subarray(at + 4, end) });
    depth += Number(type === TYPE.BOF) - Number(type === TYPE.EOF);
    at = end;
  } while (depth > 0);
  return records;
}

export function joinRecords(records: readonly XlsRecord[]): Buffer {
  const bytes = Buffer.alloc(records.reduce((size, { data }) => size + 4 + data.length, 0));
  let at = 0;
  for (const { type, data } of records) {
    at = bytes.writeUInt16LE(data.length, bytes.writeUInt16LE(type, at));
    at += data.copy(bytes, at);
  }
  return bytes;
}

export function ofType(records: readonly XlsRecord[], type: number): XlsRecord[] {
  return records.filter((one) => one.type === type);
}

/** After the last record that has one of the types. */
export function insertAfter(
  records: XlsRecord[],
  types: readonly number[],
  added: XlsRecord,
): void {
  records.splice(records.findLastIndex(({ type }) => types.includes(type)) + 1, 0, added);
}
