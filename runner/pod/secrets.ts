import fs from 'node:fs';
import path from 'node:path';
import { decryptPassword } from '../kettle/passwords.js';
import { parseProperties } from '../kettle/properties.js';

export const REDACTED = '[redacted]';

/** Shorter values, such as `Y` or `10`, would blot out every line and hide nothing. */
const SHORTEST_SECRET = 4;

/** Variables that hold a password wherever it came from, such as a properties file in Git. */
const PASSWORD_NAME = /(passw(or)?d|(?<=[_.-])(pass|pwd))$/i;

/** The files of a mounted Secret or ConfigMap by key, without the kubelet's own `..data`. */
export function mountedFiles(folder: string): [key: string, file: string][] {
  const keys = fs.readdirSync(folder).filter((key) => !key.startsWith('..'));
  return keys.map((key) => [key, path.join(folder, key)]);
}

/** The texts that one value of a Secret gives away: itself, its lines, and what they assign. */
export function secretsIn(value: Buffer): string[] {
  const text = value.toString();
  const lines = text.split(/\r?\n/).filter((line) => !/^\s*[#<]/.test(line));
  const isProperties = /^[^\s=]+\s*=/m.test(text);
  const assigned = isProperties ? parseProperties(value.toString('latin1')) : [];
  const inTags = text.matchAll(/<\w*password>([^<]+)</gi);
  const inUrls = text.matchAll(/:\/\/[^\s/:@]*:(\S+)@|[?&;]password=([^\s&;]+)/gi);
  const passwords = [...inTags, ...inUrls].map((match) => match[1] ?? match[2]);
  const decoded = passwords.map((one) => new URLSearchParams(`p=${one}`).get('p')!);
  return [text, ...lines, ...assigned.map(([, one]) => one), ...passwords, ...decoded];
}

/** Knows the values that must not reach status, Events or logs. */
export class Secrets {
  readonly #values = new Set<string>();
  #pattern?: RegExp;

  constructor(values: string[]) {
    this.#add(values);
  }

  /** From now on the values of those variables that hold a password are secrets too. */
  notePasswords(variables: [name: string, value: string | null | undefined][]): void {
    const passwords = variables.flatMap(([name, value]) =>
      value && (PASSWORD_NAME.test(name) || decryptPassword(value) !== value) ? [value] : [],
    );
    if (passwords.length > 0) this.#add(passwords);
  }

  #add(values: string[]): void {
    for (const value of values) this.#values.add(value.trim()).add(decryptPassword(value).trim());
    const choices = [...this.#values]
      .filter((value) => value.length >= SHORTEST_SECRET)
      .sort((a, b) => b.length - a.length)
      // A long value is still caught, line by line.
      .map((value) => value.slice(0, 4096).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    if (choices.length > 0) this.#pattern = new RegExp(choices.join('|'), 'g');
  }

  static mountedUnder(root: string): Secrets {
    const folders = fs.existsSync(root) ? mountedFiles(root) : [];
    const files = folders.flatMap(([, folder]) => mountedFiles(folder));
    return new Secrets(files.flatMap(([, file]) => secretsIn(fs.readFileSync(file))));
  }

  areIn(text: string): boolean {
    return this.#pattern !== undefined && text.search(this.#pattern) >= 0;
  }

  redact(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, REDACTED) : text;
  }
}
