import { failed } from '../../../../errors.js';
import { LONGEST_RECORD, TYPE, type XlsRecord } from './xls-records.js';

const HEADER_BYTES = 3;
const WIDE = 1;

/** Adds to the table of texts that a workbook's cells share. What it holds already is not read. */
export class XlsStrings {
  readonly #globals: XlsRecord[];
  readonly #table: XlsRecord;
  readonly #added = new Map<string, number>();
  readonly #storedCount: number;
  #uses: number;

  constructor(globals: XlsRecord[]) {
    const table = globals.find(({ type }) => type === TYPE.SST);
    if (!table) throw failed('the workbook has no table of texts; save it again with Excel');
    this.#globals = globals;
    this.#table = table;
    this.#uses = table.data.readUInt32LE(0);
    this.#storedCount = table.data.readUInt32LE(4);
  }

  indexOf(text: string): number {
    const index = this.#added.get(text) ?? this.#storedCount + this.#added.size;
    this.#added.set(text, index);
    this.#uses++;
    return index;
  }

  /** Call it once, before the records are written. */
  finish(): void {
    this.#table.data.writeUInt32LE(this.#uses, 0);
    this.#table.data.writeUInt32LE(this.#storedCount + this.#added.size, 4);
    let last = this.#globals.indexOf(this.#table);
    while (this.#globals[last + 1].type === TYPE.Continue) last++;
    const [first, ...rest] = pack(this.#globals[last].data, this.#added.keys());
    this.#globals[last].data = first;
    const after = this.#globals.splice(last + 1);
    for (const data of rest) this.#globals.push({ type: TYPE.Continue, data });
    this.#globals.push(...after);
  }
}

/** A text may go on in the next record, which then starts by saying how wide its characters are. */
function pack(begun: Buffer, texts: Iterable<string>): Buffer[] {
  const full: Buffer[] = [];
  const bytes = Buffer.alloc(LONGEST_RECORD);
  let size = begun.copy(bytes);
  const endRecord = () => {
    full.push(Buffer.from(bytes.subarray(0, size)));
    size = 0;
  };
  for (let text of texts) {
    if (size + HEADER_BYTES + 4 > LONGEST_RECORD) endRecord();
    size = bytes.writeUInt16LE(text.length, size);
    for (;;) {
      bytes[size++] = WIDE;
      const piece = text.slice(0, (LONGEST_RECORD - size) >> 1);
      const whole = piece.length < text.length ? piece.replace(/[\ud800-\udbff]$/, '') : piece;
      size += bytes.write(whole, size, 'utf16le');
      text = text.slice(whole.length);
      if (text === '') break;
      endRecord();
    }
  }
  endRecord();
  return full;
}
