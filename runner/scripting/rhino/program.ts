import { failed, messageOf, SamovarError, toFailure } from '../../errors.js';
import { functionBodyOf, functionsThatWait, type Outline } from './outline.js';
import { placeIn, type ParsedScript } from './script.js';
import type { Realm } from './realm.js';

const FILENAME = 'kettle-script';
const LINE_IN_STACK = new RegExp(`${FILENAME}:(\\d+)`);
const LINE_BREAK = /\r\n|[\r\n\u2028\u2029]/;
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

export interface Variable {
  get: () => unknown;
  set: (value: unknown) => void;
}

/** Gives a promise only if the scripts call a function that waits. */
export type Runnable = () => Promise<void> | undefined;

export interface ProgramSource {
  scripts: readonly ParsedScript[];
  outline: Outline;
  /** Names that the caller sets before it runs a script. */
  inputs: readonly string[];
  /** Global functions that return promises. */
  waiting: string[];
}

/**
 * Scripts compiled once, with their variables in one closure: a context's global object is behind
 * interceptors, and a read of it costs more than most whole scripts. Only scripts that may name
 * variables at run time keep them there.
 */
export class Program {
  readonly runnables: Runnable[];
  readonly #realm: Realm;
  readonly #scripts: readonly ParsedScript[];
  readonly #variables: Map<string, Variable>;

  constructor(realm: Realm, { scripts, outline, inputs, waiting }: ProgramSource) {
    this.#realm = realm;
    this.#scripts = scripts;
    const exists = (name: string) => outline.assigned.has(name) || name in realm.global;
    const names = [...new Set([...inputs, ...[...outline.used].filter(exists)])].filter(
      (name) => !outline.isDynamic && IDENTIFIER.test(name) && name !== 'undefined',
    );
    for (const name of outline.declared) realm.global[name] ??= undefined;

    const waits = functionsThatWait(scripts, waiting);
    const bodies = scripts.map((script) => {
      const body = functionBodyOf(script, waits);
      return `${waits.size > 0 && body.includes('await ') ? 'async ' : ''}function () {${body}\n}`;
    });
    const declarations = names.map((name) => `var ${name} = this.${name};`).join('');
    const accessors = names.map(
      (name) => `["${name}", { get: () => ${name}, set: (__value) => { ${name} = __value; } }]`,
    );
    const source = `(function () {${declarations} return [[${bodies.join()}], [${accessors.join()}]]; })()`;
    const compiled = realm.evaluate(source, FILENAME) as [Runnable[], [string, Variable][]];
    this.runnables = compiled[0];
    this.#variables = new Map(compiled[1]);
  }

  has(name: string): boolean {
    return this.#variables.has(name) || name in this.#realm.global;
  }

  variable(name: string): Variable {
    const { global } = this.#realm;
    return (
      this.#variables.get(name) ?? {
        get: () => global[name],
        set: (value) => void (global[name] = value),
      }
    );
  }

  /** What a script threw, with the script's name and line. */
  explain(error: unknown): SamovarError {
    const place = error instanceof SamovarError ? error.place : {};
    let line = place.field === undefined ? lineOf(error) : NaN;
    for (const { name, text } of this.#scripts) {
      const lines = text.split(LINE_BREAK).length;
      if (line <= lines) return errorAt(placeIn(name, line), error);
      line -= lines;
    }
    return error instanceof SamovarError ? error : failed(describe(error));
  }
}

/** Runs a script once in the global scope, and gives the value of its last statement. */
export function evaluateScript(realm: Realm, { name, text }: ParsedScript): unknown {
  try {
    return realm.evaluate(text, FILENAME);
  } catch (error) {
    throw errorAt(placeIn(name, lineOf(error) || undefined), error);
  }
}

function errorAt(place: string, error: unknown): SamovarError {
  const { code } = toFailure(error);
  return new SamovarError(code, `${place}: ${describe(error)}`);
}

function lineOf(error: unknown): number {
  return Number(LINE_IN_STACK.exec((error as Error | undefined)?.stack ?? '')?.[1]);
}

function describe(error: unknown): string {
  const text = error instanceof SamovarError ? messageOf(error) : String(error);
  return text.replaceAll('__declared', '');
}
