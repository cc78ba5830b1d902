import type { SaxesTagNS } from 'saxes';
import { failed } from '../../../errors.js';
import { LIMITS } from '../../../limits.js';
import { trimText } from '../../../values/text.js';
import { createStreamParser } from './stream-parser.js';

/** Java's StAX numbers. */
export const EVENT_CODES = {
  START_ELEMENT: 1,
  END_ELEMENT: 2,
  CHARACTERS: 4,
  START_DOCUMENT: 7,
  END_DOCUMENT: 8,
  ATTRIBUTE: 10,
  NAMESPACE: 13,
};

interface Scope {
  id: number;
  level: number;
  name: string | null;
  path: string;
  parent?: Scope;
}

export interface XmlEvent {
  type: keyof typeof EVENT_CODES;
  /** The element that it belongs to, or the document. */
  scope: Scope;
  name: string | null;
  value: string | null;
  line: number;
  column: number;
}

export interface EventOptions {
  showsNamespaces: boolean;
  trims: boolean;
}

/** The events of a document, some for each chunk of its text. */
export async function* readEvents(
  chunks: AsyncIterable<Buffer> | Iterable<string>,
  options: EventOptions,
): AsyncGenerator<XmlEvent[]> {
  const reader = new EventReader(options);
  for await (const chunk of chunks) yield reader.write(chunk.toString());
  yield reader.close();
}

class EventReader {
  readonly #parser = createStreamParser({ xmlns: true });
  readonly #options: EventOptions;
  readonly #events: XmlEvent[] = [];
  #scope: Scope = { id: 0, level: 0, name: null, path: '' };
  #lastId = 0;
  /** Where the next event starts. */
  #line = 1;
  #column = 1;
  /** Text and CDATA sections that touch make one event. */
  #text?: { value: string; line: number; column: number };

  constructor(options: EventOptions) {
    this.#options = options;
    this.#add('START_DOCUMENT');
    this.#parser.on('opentag', (tag) => this.#open(tag));
    this.#parser.on('closetag', () => this.#close());
    this.#parser.on('text', (text) => this.#gather(text, 0));
    this.#parser.on('cdata', (text) => this.#gather(text, 1));
    for (const silent of ['xmldecl', 'doctype', 'processinginstruction'] as const) {
      this.#parser.on(silent, () => this.#skip(1));
    }
    // The parser reports a comment before it reads the closing ">".
    this.#parser.on('comment', () => this.#skip(2));
  }

  write(text: string): XmlEvent[] {
    this.#parser.write(text);
    return this.#events.splice(0);
  }

  close(): XmlEvent[] {
    const { line, column } = this.#parser;
    this.#parser.close();
    [this.#line, this.#column] = [line, column + 1];
    this.#add('END_DOCUMENT');
    return this.#events.splice(0);
  }

  #open(tag: SaxesTagNS): void {
    this.#endText();
    const { showsNamespaces } = this.#options;
    const parent = this.#scope;
    const name = showsNamespaces ? tag.name : tag.local;
    if (parent.level >= LIMITS.documentDepth) {
      throw failed(`line ${this.#line}: elements are nested more than ${parent.level} deep`);
    }
    const path = `${parent.path}/${name}`;
    this.#scope = { id: ++this.#lastId, level: parent.level + 1, name, path, parent };
    this.#add('START_ELEMENT', name);
    if (showsNamespaces) {
      for (const [prefix, uri] of Object.entries(tag.ns)) this.#add('NAMESPACE', prefix, uri);
    }
    for (const { name, prefix, local, value } of Object.values(tag.attributes)) {
      if (name === 'xmlns' || prefix === 'xmlns') continue;
      this.#add('ATTRIBUTE', showsNamespaces ? name : local, value);
    }
    if (!tag.isSelfClosing) this.#advance(1);
  }

  #close(): void {
    this.#endText();
    this.#add('END_ELEMENT', this.#scope.name);
    this.#scope = this.#scope.parent ?? this.#scope;
    this.#advance(1);
  }

  /** Plain text ends only once the parser has read the "<" after it, so none of it is unread. */
  #gather(text: string, unread: number): void {
    (this.#text ??= { value: '', line: this.#line, column: this.#column }).value += text;
    this.#advance(unread);
  }

  #endText(): void {
    const [text, scope] = [this.#text, this.#scope];
    this.#text = undefined;
    if (!text || scope.level === 0) return;
    const value = this.#options.trims ? trimText(text.value) : text.value;
    if (value !== '')
      this.#events.push({ ...text, type: 'CHARACTERS', scope, name: scope.name, value });
  }

  #skip(unread: number): void {
    this.#endText();
    this.#advance(unread);
  }

  #add(type: XmlEvent['type'], name: string | null = null, value: string | null = null): void {
    this.#events.push({
      type,
      scope: this.#scope,
      name,
      value,
      line: this.#line,
      column: this.#column,
    });
  }

  #advance(unread: number): void {
    this.#line = this.#parser.line;
    this.#column = this.#parser.column + unread;
  }
}
