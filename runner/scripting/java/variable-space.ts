import type { VariableScope, Variables } from '../../kettle/variables.js';
import type { Logger } from '../../telemetry/log.js';
import { optionalString, stringOf, textOf } from './values.js';

export interface SpaceSource {
  name: string;
  file: string;
  variables: Variables;
  log: Logger;
  setVariable: (name: string, value: string | null, scope?: VariableScope) => void;
}

/** What Kettle's steps, entries, transformations and jobs have in common. */
export class VariableSpace {
  readonly #source: SpaceSource;

  constructor(source: SpaceSource) {
    this.#source = source;
  }

  getName(): string {
    return this.#source.name;
  }

  getFilename(): string {
    return this.#source.file;
  }

  getVariable(name: unknown, fallback?: unknown): string | null {
    return this.#source.variables.get(stringOf(name)) ?? optionalString(fallback);
  }

  getParameterValue(name: unknown): string | null {
    return this.getVariable(name);
  }

  setVariable(name: unknown, value: unknown): void {
    this.#source.setVariable(stringOf(name), optionalString(value));
  }

  listVariables(): string[] {
    return Object.keys(this.#source.variables.toRecord());
  }

  environmentSubstitute(text: unknown): string | null {
    return text === null ? null : this.#source.variables.expand(stringOf(text));
  }

  getLogChannel(): this {
    return this;
  }

  logError(message: unknown, cause?: unknown): void {
    this.#source.log.error(textOf(message) + (cause ? `: ${textOf(cause)}` : ''));
  }

  logMinimal(message: unknown): void {
    this.#source.log.write('Minimal', textOf(message));
  }

  logBasic(message: unknown): void {
    this.#source.log.basic(textOf(message));
  }

  logDetailed(message: unknown): void {
    this.#source.log.detailed(textOf(message));
  }

  logDebug(message: unknown): void {
    this.#source.log.write('Debug', textOf(message));
  }

  logRowlevel(message: unknown): void {
    this.#source.log.write('Rowlevel', textOf(message));
  }

  isBasic(): boolean {
    return this.#source.log.shows('Basic');
  }

  isDetailed(): boolean {
    return this.#source.log.shows('Detailed');
  }

  isDebug(): boolean {
    return this.#source.log.shows('Debug');
  }

  isRowLevel(): boolean {
    return this.#source.log.shows('Rowlevel');
  }

  toString(): string {
    return this.getName();
  }
}
