import { types } from 'node:util';
import vm from 'node:vm';

import type { ScriptHost } from '../host.js';
import { BOX_METHODS } from '../java/boxes.js';
import { apply } from '../java/class.js';
import { simpleName } from '../java/exceptions.js';
import { invokerOf } from '../java/invoke.js';
import { createLibrary, type Library } from '../java/library.js';
import { STRING_METHODS } from '../java/strings.js';
import { Bridge, defineMethod, type Builtins } from './bridge.js';
import { createDate } from './dates.js';
import { xmlGlobals } from './e4x/objects.js';
import { VALUES_OF } from './parse.js';

export const PACKAGE_ROOTS = ['java', 'javax', 'org', 'com', 'edu', 'net'];

/** A JavaScript context that behaves like Rhino's. It is no security boundary. */
export class Realm {
  readonly global: Record<string, unknown>;
  readonly bridge: Bridge;
  readonly host: ScriptHost;
  readonly #context = vm.createContext();

  constructor(host: ScriptHost) {
    this.host = host;
    this.global = this.evaluate('globalThis') as Record<string, unknown>;
    const builtins = this.evaluate(
      '({ Array, Date, Object, String, Number, Boolean })',
    ) as Builtins;
    const library = createLibrary(host);
    this.bridge = new Bridge(builtins, library);
    this.define({
      ...xmlGlobals(),
      Date: createDate(builtins.Date, host),
      parseInt: parseIntWithOctal,
      [VALUES_OF]: (collection: unknown) => this.bridge.valuesOf(collection),
    });
    this.#addPackages(library);
    this.#addJavaMethods(builtins.String.prototype, Object.keys(STRING_METHODS));
    this.#addJavaMethods(builtins.Number.prototype, Object.keys(BOX_METHODS));
    this.#addJavaMethods(builtins.Boolean.prototype, ['booleanValue']);
  }

  evaluate(source: string, filename?: string): unknown {
    return vm.runInContext(source, this.#context, { filename, displayErrors: false }) as unknown;
  }

  define(globals: Readonly<Record<string, unknown>>): void {
    Object.assign(this.global, globals);
  }

  #addPackages(library: Library): void {
    const importClass = (name: string) =>
      (this.global[simpleName(name)] ??= this.bridge.handle(name));
    const importPackage = (name: string) =>
      [...library.keys()]
        .filter((one) => one === `${name}.${simpleName(one)}`)
        .forEach(importClass);
    this.define({
      ...Object.fromEntries(PACKAGE_ROOTS.map((root) => [root, this.bridge.handle(root)])),
      Packages: this.bridge.handle(''),
      importClass: (...handles: unknown[]) => handles.map(String).forEach(importClass),
      importPackage: (...handles: unknown[]) => handles.map(String).forEach(importPackage),
    });
  }

  /** Those that JavaScript lacks, and `replaceAll`, which Rhino's scripts know only from Java. */
  #addJavaMethods(prototype: object, names: string[]): void {
    const { bridge } = this;
    const nativeReplaceAll = Reflect.get(bridge.builtins.String.prototype, 'replaceAll');
    for (const name of names.filter((one) => !(one in prototype) || one === 'replaceAll')) {
      const invoke = invokerOf(name);
      defineMethod(prototype, name, function (this: unknown, ...args: unknown[]) {
        if (name === 'replaceAll' && types.isRegExp(args[0]))
          return apply(nativeReplaceAll, this, args);
        const result = invoke(bridge.toJava(this), ...args.map((one) => bridge.toJava(one)));
        return typeof result === 'string' ? result : bridge.result(result);
      });
    }
    defineMethod(prototype, 'equals', function (this: unknown, other: unknown) {
      return String(this) === String(other);
    });
  }
}

function parseIntWithOctal(value: unknown, radix?: number): number {
  const text = String(value);
  const octal = radix ? null : /^\s*([+-]?)0(\d+)/.exec(text);
  return octal ? parseInt(octal[1] + octal[2], 8) : parseInt(text, radix);
}
