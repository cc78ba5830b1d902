import { nowOf, setVariable, type ScriptHost } from '../host.js';
import type { JavaClasses } from './class.js';
import { formatText } from './printf.js';
import {
  areEqual,
  checkedIndex,
  hashOf,
  intOf,
  numberOf,
  optionalString,
  present,
  stringOf,
  textOf,
} from './values.js';

/** `System.out`, whose lines go to the log. */
class PrintStream {
  readonly #write: (line: string) => void;

  constructor(write: (line: string) => void) {
    this.#write = write;
  }

  print(value: unknown): void {
    this.#write(textOf(value));
  }

  println(value: unknown = ''): void {
    this.print(value);
  }

  printf(...args: unknown[]): void {
    this.print(formatText(...args).trimEnd());
  }
}

/** Rhino's Context, which scripts ask for its version. */
class ScriptEngine {
  getImplementationVersion(): string {
    return `V8 ${process.versions.v8}`;
  }
}

function arraycopy(from: unknown[], start: unknown, to: unknown[], at: unknown, count: unknown) {
  const length = intOf(count);
  const first = checkedIndex(start, from.length - length + 1, 'Array');
  const target = checkedIndex(at, to.length - length + 1, 'Array');
  from.slice(first, first + length).forEach((element, offset) => (to[target + offset] = element));
}

const FUNCTIONAL_INTERFACES = [
  ...['lang.Comparable', 'lang.Runnable', 'util.Comparator', 'io.Serializable'],
  ...['Function', 'Predicate', 'Consumer', 'Supplier'].map((name) => `util.function.${name}`),
];

export function systemClasses(host: ScriptHost): JavaClasses {
  const out = new PrintStream((line) => host.log?.basic(line));
  return {
    ...Object.fromEntries(FUNCTIONAL_INTERFACES.map((name) => [`java.${name}`, {}])),
    'java.lang.Object': { is: (value) => value !== null, create: () => ({}) },
    'java.io.PrintStream': { type: PrintStream },
    'java.lang.System': {
      statics: {
        out,
        err: out,
        arraycopy,
        currentTimeMillis: () => BigInt(nowOf(host)),
        nanoTime: () => process.hrtime.bigint(),
        lineSeparator: () => '\n',
        getenv: (name: unknown) => process.env[stringOf(name)] ?? null,
        getProperty: (name: unknown, fallback?: unknown) =>
          host.variables.get(stringOf(name)) ?? optionalString(fallback),
        setProperty: (name: unknown, value: unknown) =>
          setVariable(host, { name: stringOf(name), value: stringOf(value), scope: 'jvm' }),
      },
    },
    'org.mozilla.javascript.Context': {
      type: ScriptEngine,
      statics: { getCurrentContext: () => new ScriptEngine() },
    },
    'java.lang.Thread': {
      statics: {
        sleep: (millis: unknown) =>
          void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, numberOf(millis)),
      },
    },
    'java.util.Objects': {
      statics: {
        equals: areEqual,
        hashCode: hashOf,
        isNull: (value: unknown) => value === null,
        nonNull: (value: unknown) => value !== null,
        requireNonNull: present,
        toString: (value: unknown, fallback: unknown = 'null') =>
          value === null ? fallback : textOf(value),
      },
    },
  };
}
