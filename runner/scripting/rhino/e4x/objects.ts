import type { Node } from '@xmldom/xmldom';
import { failed, unsupported } from '../../../errors.js';
import { apply } from '../../java/class.js';
import { TARGET } from '../bridge.js';
import { text } from '../helpers/helper.js';
import { Namespace, READING_METHODS, type Selection } from './methods.js';
import { contentOf, hasSimpleContent, parseNodes, select } from './nodes.js';
import { EQUALS, FILTER, TYPE_OF } from './syntax.js';

const isPosition = (key: string) => /^\d+$/.test(key);

function refuseChange(): never {
  throw unsupported('changing XML with E4X is not supported');
}

/** The XML objects of one script context. */
class XmlObjects {
  /** What a script may set on `XML`. */
  readonly settings = { defaultNamespace: '' as unknown, prettyPrinting: true };
  readonly #nodes = new WeakMap<object, readonly Node[]>();

  nodesOf(value: unknown): readonly Node[] | undefined {
    return this.#nodes.get(value as object);
  }

  parse(source: unknown): readonly Node[] {
    return (
      this.nodesOf(source) ?? parseNodes(text(source ?? ''), text(this.settings.defaultNamespace))
    );
  }

  /** `xml.name` is a child and `xml.name()` a method, so what a key selects can also be called. */
  wrap(nodes: readonly Node[], call?: (args: unknown[]) => unknown): object {
    const wrapped = new Proxy(() => undefined, {
      get: (_, key) => this.#get(nodes, key),
      has: (_, key) => typeof key === 'string' && this.#has(nodes, key),
      ownKeys: () => Object.keys(nodes),
      getOwnPropertyDescriptor: (_, key) =>
        typeof key === 'string' && isPosition(key)
          ? { configurable: true, enumerable: true }
          : undefined,
      apply(_, __, args: unknown[]) {
        if (!call) throw failed('an XML object is not a function');
        return call(args);
      },
      set: refuseChange,
      deleteProperty: refuseChange,
    });
    this.#nodes.set(wrapped, nodes);
    return wrapped;
  }

  #selection(nodes: readonly Node[]): Selection {
    return {
      nodes,
      isPretty: this.settings.prettyPrinting,
      select: (key) => select(nodes, key, text(this.settings.defaultNamespace)),
      wrap: (selected) => this.wrap(selected),
    };
  }

  #has(nodes: readonly Node[], key: string): boolean {
    return isPosition(key) ? key in nodes : this.#selection(nodes).select(key).length > 0;
  }

  #get(nodes: readonly Node[], key: string | symbol): unknown {
    const content = () => contentOf(nodes, this.settings.prettyPrinting);
    if (key === TARGET) return content();
    if (typeof key === 'symbol') return key === Symbol.toPrimitive ? content : undefined;
    if (isPosition(key)) return key in nodes ? this.wrap([nodes[Number(key)]]) : undefined;
    const xml = this.#selection(nodes);
    return this.wrap(xml.select(key), (args) => this.#call(xml, key, args));
  }

  #call(xml: Selection, method: string, args: unknown[]): unknown {
    if (method === FILTER) {
      return this.wrap(xml.nodes.filter((node) => apply(args[0], undefined, [this.wrap([node])])));
    }
    if (Object.hasOwn(READING_METHODS, method)) return READING_METHODS[method](xml, ...args);
    // As in Rhino, simple content has the methods of a string.
    const ofString = Reflect.get(String.prototype, method) as unknown;
    if (ofString && hasSimpleContent(xml.nodes))
      return apply(ofString, contentOf(xml.nodes, false), args);
    throw unsupported(`the method ${method} is not supported on XML`);
  }

  equals(a: unknown, b: unknown): boolean {
    const [left, right] = [this.nodesOf(a), this.nodesOf(b)];
    if (left && right) return contentOf(left, false) === contentOf(right, false);
    const other = left ? b : a;
    if ((left ?? right)?.length === 0) return other === undefined;
    return a == b;
  }
}

/** E4X's constructors, and what its rewritten operators call. */
export function xmlGlobals(): Record<string, unknown> {
  const objects = new XmlObjects();
  function XML(source: unknown): object {
    const nodes = objects.parse(source);
    if (nodes.length > 1) throw failed('the XML has more than one root');
    return objects.wrap(nodes);
  }
  function XMLList(source: unknown): object {
    return objects.wrap(objects.parse(source));
  }
  const settable = new Proxy(XML, {
    set(_, key, value) {
      if (key in objects.settings) return Reflect.set(objects.settings, key, value);
      if (String(key).startsWith('ignore') && value === true) return true;
      throw unsupported(`this value of XML.${String(key)} is not supported`);
    },
  });
  return {
    XML: settable,
    XMLList,
    Namespace,
    [EQUALS]: (a: unknown, b: unknown) => objects.equals(a, b),
    [TYPE_OF]: (value: unknown) => (objects.nodesOf(value) ? 'xml' : typeof value),
  };
}
