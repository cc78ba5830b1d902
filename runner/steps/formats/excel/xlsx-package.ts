import path from 'node:path';
import { SaxesParser } from 'saxes';
import { failed, messageOf } from '../../../errors.js';
import type { ZipMember } from '../../../files/zip-entries.js';
import { LIMITS } from '../../../limits.js';

export type Attributes = Record<string, string | undefined>;

/** Hears a part's elements by their names without prefix. */
export interface PartListener {
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

interface Relationship {
  id: string;
  /** The last word of its type, such as `worksheet`. */
  kind: string;
  part: string;
}

export function checkPartSize(name: string, { size }: ZipMember, limit = LIMITS.wholeFileBytes) {
  if (size > limit) throw failed(`${name} unpacks to ${size} bytes, and the limit is ${limit}`);
}

export function relationshipsPart(part: string): string {
  return path.posix.join(path.posix.dirname(part), '_rels', `${path.posix.basename(part)}.rels`);
}

const withoutPrefix = (name: string) => name.slice(name.indexOf(':') + 1);

/** The parts of an xlsx file, and which of them holds what. */
export class XlsxPackage {
  readonly members: Map<string, ZipMember>;
  /** The part of each sheet, in the workbook's order. */
  readonly sheets = new Map<string, string>();
  workbookPart = '';
  startsIn1904 = false;
  #relationships: Relationship[] = [];

  private constructor(members: Map<string, ZipMember>) {
    this.members = members;
  }

  static async open(members: Map<string, ZipMember>): Promise<XlsxPackage> {
    const opened = new XlsxPackage(members);
    const roots = members.has('_rels/.rels') ? await opened.#readRelationships('') : [];
    const main = roots.find(({ kind }) => kind === 'officeDocument')?.part;
    if (main?.endsWith('.bin')) throw failed('an xlsb workbook cannot be read; save it as xlsx');
    if (main) await opened.#readWorkbook(main);
    if (opened.sheets.size === 0) throw failed('this Zip archive is not an xlsx or ods workbook');
    return opened;
  }

  partOf(kind: 'styles' | 'sharedStrings' | 'calcChain'): string | undefined {
    const part = this.#relationships.find((one) => one.kind === kind)?.part;
    return part !== undefined && this.members.has(part) ? part : undefined;
  }

  member(part: string): ZipMember {
    const member = this.members.get(part);
    if (!member) throw failed(`the workbook is damaged: it lacks ${part}`);
    return member;
  }

  /** Parses a part, and pauses after each chunk. */
  async *stream(part: string, listener: PartListener): AsyncGenerator<void> {
    const parser = new SaxesParser({ position: false });
    parser.on('opentag', (tag) =>
      listener.open(withoutPrefix(tag.name), tag.attributes as Attributes),
    );
    parser.on('closetag', (tag) => listener.close?.(withoutPrefix(tag.name)));
    parser.on('text', (text) => listener.text?.(text));
    parser.on('cdata', (text) => listener.text?.(text));
    parser.on('error', (error) => {
      throw failed(`the workbook is damaged: ${part}: ${messageOf(error)}`);
    });
    const decoder = new TextDecoder();
    for await (const chunk of await this.member(part).open()) {
      parser.write(decoder.decode(chunk as Buffer, { stream: true }));
      yield;
    }
    parser.close();
  }

  /** For a part whose content is kept in memory. */
  async parse(part: string, listener: PartListener): Promise<void> {
    checkPartSize(part, this.member(part), LIMITS.workbookPartBytes);
    const chunks = this.stream(part, listener);
    while (!(await chunks.next()).done);
  }

  async #readRelationships(owner: string): Promise<Relationship[]> {
    const found: Relationship[] = [];
    const byLowerCase = new Map([...this.members.keys()].map((name) => [name.toLowerCase(), name]));
    await this.parse(relationshipsPart(owner), {
      open(name, { Id: id = '', Type: type = '', Target: target = '' }) {
        if (name !== 'Relationship') return;
        const part = path.posix.resolve('/', path.posix.dirname(owner), target).slice(1);
        const kind = path.posix.basename(type);
        found.push({ id, kind, part: byLowerCase.get(part.toLowerCase()) ?? part });
      },
    });
    return found;
  }

  async #readWorkbook(part: string): Promise<void> {
    this.workbookPart = part;
    this.#relationships = await this.#readRelationships(part);
    await this.parse(part, {
      open: (name, attributes) => {
        if (name === 'workbookPr')
          this.startsIn1904 ||= /^(1|true)$/.test(attributes.date1904 ?? '');
        if (name !== 'sheet') return;
        const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
        const sheet = this.#relationships.find((one) => one.id === id);
        if (sheet) this.sheets.set(attributes.name ?? '', sheet.part);
      },
    });
  }
}
