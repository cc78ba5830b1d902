/** An element of a Kettle file. As in Kettle, tags match whatever their letter case. */
export class XmlElement {
  readonly tag: string;
  readonly line: number;
  readonly children: readonly XmlElement[];
  /** Never trimmed; empty for an element that has children. */
  readonly content: string;

  constructor(tag: string, line: number, children: readonly XmlElement[], content: string) {
    this.tag = tag;
    this.line = line;
    this.children = children;
    this.content = content;
  }

  /** Every element at a path such as `fields/field`, under the first match of each earlier tag. */
  all(path: string): XmlElement[] {
    if (path === '.') return [this];
    const [head, ...rest] = path.toLowerCase().split('/');
    const matches = this.children.filter((child) => child.tag.toLowerCase() === head);
    return rest.length === 0 ? matches : (matches.at(0)?.all(rest.join('/')) ?? []);
  }

  find(path: string): XmlElement | undefined {
    return this.all(path).at(0);
  }

  /** Empty if the element is missing. */
  text(path: string): string {
    return this.find(path)?.content ?? '';
  }

  flag(path: string, fallback = false): boolean {
    const text = this.text(path);
    return text === '' ? fallback : text.toUpperCase() === 'Y';
  }

  integer(path: string, fallback: number): number {
    return parseInteger(this.text(path), fallback);
  }
}

export function parseInteger(text: string, fallback: number): number {
  return /^\s*[+-]?\d+\s*$/.test(text) ? Number(text) : fallback;
}
