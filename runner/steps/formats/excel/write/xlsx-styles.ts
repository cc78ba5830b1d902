import type { Element } from '@xmldom/xmldom';
import { addChild, childrenOf, MAIN_NAMESPACE, type XlsxParts } from './xlsx-parts.js';

const PLAIN_STYLES = `<styleSheet xmlns="${MAIN_NAMESPACE}"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders><cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;
/** Lower numbers are Excel's own formats. */
const FIRST_CUSTOM_FORMAT = 164;

export class XlsxStyles {
  readonly #root: Element;

  constructor(parts: XlsxParts) {
    this.#root = parts.edit(
      parts.original?.partOf('styles') ?? parts.add('styles', PLAIN_STYLES).part,
    );
  }

  /** The number of a style like `base` with another number format. Appending again adds none. */
  withFormat(base: number, code: string): number {
    const [list] = childrenOf(this.#root, 'cellXfs');
    const wanted = childrenOf(list, 'xf')[base].cloneNode(true) as Element;
    wanted.setAttribute('numFmtId', this.#formatId(code));
    wanted.setAttribute('applyNumberFormat', '1');
    const styles = childrenOf(list, 'xf');
    const index = styles.findIndex((style) => style.isEqualNode(wanted));
    if (index >= 0) return index;
    list.appendChild(wanted);
    list.setAttribute('count', String(styles.length + 1));
    return styles.length;
  }

  #formatId(code: string): string {
    const list =
      childrenOf(this.#root, 'numFmts').at(0) ?? addChild(this.#root, 'numFmts', {}, ['fonts']);
    const formats = childrenOf(list, 'numFmt');
    const idOf = (format: Element) => Number(format.getAttribute('numFmtId'));
    const known = formats.find((format) => format.getAttribute('formatCode') === code);
    if (known) return String(idOf(known));
    const id = String(Math.max(FIRST_CUSTOM_FORMAT - 1, ...formats.map(idOf)) + 1);
    addChild(list, 'numFmt', { numFmtId: id, formatCode: code });
    list.setAttribute('count', String(formats.length + 1));
    return id;
  }
}
