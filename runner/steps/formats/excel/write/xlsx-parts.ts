import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { DOMParser, XMLSerializer, type Document, type Element } from '@xmldom/xmldom';
import { ZipFile } from 'yazl';
import { failed } from '../../../../errors.js';
import type { FileRef } from '../../../../files/file-ref.js';
import { zipMembers } from '../../../../files/zip-entries.js';
import { LIMITS } from '../../../../limits.js';
import { relationshipsPart, XlsxPackage } from '../xlsx-package.js';

const SCHEMAS = 'http://schemas.openxmlformats.org';
export const MAIN_NAMESPACE = `${SCHEMAS}/spreadsheetml/2006/main`;
export const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT_TYPES = '[Content_Types].xml';
const WORKBOOK = 'xl/workbook.xml';
const contentType = (kind: string) =>
  `application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml`;
const relationships = (content: string) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${content}</Relationships>`;

const NEW_PARTS = {
  [CONTENT_TYPES]: `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Override PartName="/${WORKBOOK}" ContentType="${contentType('sheet.main')}"/></Types>`,
  '_rels/.rels': relationships(
    `<Relationship Id="rId1" Type="${RELATIONSHIPS}/officeDocument" Target="${WORKBOOK}"/>`,
  ),
  [relationshipsPart(WORKBOOK)]: relationships(''),
  [WORKBOOK]: `<workbook xmlns="${MAIN_NAMESPACE}" xmlns:r="${RELATIONSHIPS}"><sheets/></workbook>`,
};

export function childrenOf(parent: Element, name: string): Element[] {
  return [...parent.childNodes].filter((node): node is Element => node.localName === name);
}

/** Adds an element in its parent's namespace: at the end, or before the first of `before`. */
export function addChild(
  parent: Element,
  name: string,
  attributes: Record<string, string> = {},
  before: readonly string[] = [],
): Element {
  const qualified = parent.prefix ? `${parent.prefix}:${name}` : name;
  const child = (parent.ownerDocument as Document).createElementNS(parent.namespaceURI, qualified);
  for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, value);
  const next = [...parent.childNodes].find((node) => before.includes(node.localName ?? ''));
  parent.insertBefore(child, next ?? null);
  return child;
}

/** The files inside an xlsx workbook. One that nobody edits is written back byte for byte. */
export class XlsxParts {
  readonly bytes: Map<string, Buffer>;
  readonly original?: XlsxPackage;
  readonly workbookPart: string;
  readonly #edited = new Map<string, Document>();

  private constructor(bytes: Map<string, Buffer>, original?: XlsxPackage) {
    this.bytes = bytes;
    this.original = original;
    this.workbookPart = original?.workbookPart ?? WORKBOOK;
  }

  static async open(file?: FileRef): Promise<XlsxParts> {
    if (!file) {
      const parts = Object.entries(NEW_PARTS);
      return new XlsxParts(new Map(parts.map(([name, xml]) => [name, Buffer.from(xml)])));
    }
    const members = await zipMembers(file, (await file.stat())?.size ?? 0);
    const size = [...members.values()].reduce((sum, member) => sum + member.size, 0);
    if (size > LIMITS.wholeFileBytes) {
      throw failed(`it unpacks to ${size} bytes, and the limit is ${LIMITS.wholeFileBytes}`);
    }
    const original = await XlsxPackage.open(members);
    const bytes = new Map<string, Buffer>();
    for (const [name, member] of members) bytes.set(name, await buffer(await member.open()));
    return new XlsxParts(bytes, original);
  }

  text(part: string): string {
    const bytes = this.bytes.get(part);
    if (!bytes) throw failed(`the workbook is damaged: it lacks ${part}`);
    return new TextDecoder().decode(bytes);
  }

  /** The root of a part. Changes to it are saved. */
  edit(part: string): Element {
    const document =
      this.#edited.get(part) ?? new DOMParser().parseFromString(this.text(part), 'text/xml');
    this.#edited.set(part, document);
    return document.documentElement as Element;
  }

  /** Adds a part that belongs to the workbook. */
  add(kind: 'worksheet' | 'styles', xml: string): { part: string; id: string } {
    const links = this.edit(relationshipsPart(this.workbookPart));
    const ids = childrenOf(links, 'Relationship').map((link) => link.getAttribute('Id'));
    const target = (n: number) => (kind === 'styles' ? 'styles.xml' : `worksheets/sheet${n}.xml`);
    const partOf = (n: number) => path.posix.join(path.posix.dirname(this.workbookPart), target(n));
    let number = 1;
    while (kind === 'worksheet' && this.bytes.has(partOf(number))) number++;
    let serial = 1;
    while (ids.includes(`rId${serial}`)) serial++;
    const [part, id] = [partOf(number), `rId${serial}`];
    addChild(links, 'Relationship', {
      Id: id,
      Type: `${RELATIONSHIPS}/${kind}`,
      Target: target(number),
    });
    addChild(this.edit(CONTENT_TYPES), 'Override', {
      PartName: `/${part}`,
      ContentType: contentType(kind),
    });
    this.bytes.set(part, Buffer.from(xml));
    return { part, id };
  }

  /** The list of cells with formulas would go stale, and Excel rebuilds a missing one. */
  dropCalculationChain(): void {
    const part = this.original?.partOf('calcChain');
    if (part === undefined) return;
    this.bytes.delete(part);
    for (const list of [
      this.edit(CONTENT_TYPES),
      this.edit(relationshipsPart(this.workbookPart)),
    ]) {
      const entries = [...childrenOf(list, 'Override'), ...childrenOf(list, 'Relationship')];
      const kindOf = (entry: Element) =>
        entry.getAttribute('Type') ?? entry.getAttribute('ContentType');
      for (const entry of entries)
        if (kindOf(entry)?.includes('calcChain')) list.removeChild(entry);
    }
  }

  pack(): AsyncIterable<Buffer> {
    const archive = new ZipFile();
    for (const [name, bytes] of this.bytes) {
      const edited = this.#edited.get(name);
      archive.addBuffer(
        edited ? Buffer.from(new XMLSerializer().serializeToString(edited)) : bytes,
        name,
      );
    }
    archive.end();
    return archive.outputStream as AsyncIterable<Buffer>;
  }
}
