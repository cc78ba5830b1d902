import type { CommandExpansionPart, Word, WordPart } from 'unbash';
import type { TimeValue } from '../../../operator/api/etlschedule-spec.js';
import { messageOf, unsupported } from '../../../runner/errors.js';
import { dateOutput, maskOf, type DateOutput } from './date-command.js';

/** No command line can hold a NUL, so two of them enclose the number of a value that is deferred. */
const MARK = '\0';

/** What is known only when the line runs. It does no harm in, say, the name of a log file. */
type Deferred = DateOutput | { problem: string };

/** Expands the words of one crontab line as far as that can be done without running anything. */
export class Shell {
  readonly variables: Map<string, string>;
  readonly #deferred: Deferred[] = [];

  constructor(variables: ReadonlyMap<string, string>) {
    this.variables = new Map(variables);
  }

  /** As in an assignment, where nothing is split. */
  text(word: Word): string {
    return this.#withHome(
      word,
      word.parts?.map((part) => this.#expand(part)).join('') ?? word.value,
    );
  }

  /** As in a command, where an expansion without quotes is split at spaces. */
  words(word: Word): string[] {
    if (!word.parts) return [this.text(word)];
    const words = [''];
    for (const part of word.parts) {
      const text = this.#expand(part);
      const isSplit = part.type.endsWith('Expansion');
      const [first, ...rest] = isSplit ? this.#split(text) : [text];
      words.push(words.pop() + first, ...rest);
    }
    words[0] = this.#withHome(word, words[0]);
    return words.filter(Boolean);
  }

  /** It throws if the text is not the same in every run. */
  fixed(text: string, what: string): string {
    const value = this.value(text);
    if (typeof value === 'string') return value;
    throw unsupported(`${what} holds a date, which only a parameter or an argument may`);
  }

  /** Text with dates in it becomes one mask. */
  value(text: string): string | TimeValue {
    const pieces = this.#pieces(text);
    const dates = pieces.filter((piece) => typeof piece !== 'string');
    if (dates.length === 0) return text;
    const [{ startOf, offset }] = dates;
    if (dates.some((date) => date.startOf !== startOf || date.offset !== offset)) {
      throw unsupported('one value holds two different dates');
    }
    const formats = pieces.map((one) =>
      typeof one === 'string' ? one.replaceAll('%', '%%') : one.format,
    );
    return { mask: maskOf(formats.join('')), startOf, offset };
  }

  #pieces(text: string): (string | DateOutput)[] {
    return text.split(MARK).map((piece, index) => {
      if (index % 2 === 0) return piece;
      const deferred = this.#deferred[Number(piece)];
      if ('problem' in deferred) throw unsupported(deferred.problem);
      return deferred;
    });
  }

  #split(text: string): string[] {
    const dates = text.split(MARK).filter((_, index) => index % 2 === 1);
    const isSpaced = dates.some((number) => {
      const deferred = this.#deferred[Number(number)];
      return 'format' in deferred && /\s/.test(deferred.format);
    });
    if (!isSpaced) return text.split(/\s+/);
    return [this.#defer({ problem: 'a date with a space in it needs quotes around it' })];
  }

  #withHome({ text: written }: Word, text: string): string {
    return written.startsWith('~/') ? this.#variable('HOME') + text.slice(1) : text;
  }

  #expand(part: WordPart): string {
    if (part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted') {
      return part.value;
    }
    // A pattern that matches no file stays as it is, and one in a flag matches none.
    if (part.type === 'Glob') return part.value;
    if (part.type === 'DoubleQuoted') return part.parts.map((one) => this.#expand(one)).join('');
    if (part.type === 'CommandExpansion') return this.#defer(this.#outputOf(part));
    const name = /^\$(?:(\w+)|\{(\w+)\})$/.exec(part.text);
    if (name) return this.#variable(name[1] ?? name[2]);
    return this.#defer({ problem: `${part.text} needs a shell` });
  }

  #variable(name: string): string {
    return (
      this.variables.get(name) ?? this.#defer({ problem: `$${name} is not set in the crontab` })
    );
  }

  #defer(value: Deferred): string {
    return `${MARK}${this.#deferred.push(value) - 1}${MARK}`;
  }

  #outputOf({ script, text }: CommandExpansionPart): Deferred {
    const command = script?.commands.length === 1 ? script.commands[0].command : undefined;
    const isDate = command?.type === 'Command' && /(^|\/)date$/.test(command.name?.value ?? '');
    if (!isDate || command.prefix.length > 0) return { problem: `${text} needs a shell` };
    try {
      return this.#date(
        command.args.flatMap((one) => (one.type === 'Word' ? this.words(one) : one.text)),
      );
    } catch (error) {
      return { problem: messageOf(error) };
    }
  }

  #date(words: string[]): DateOutput {
    let format: string | undefined;
    let relative = '';
    for (let word; (word = words.shift()) !== undefined;) {
      if (word.startsWith('+')) format = this.fixed(word.slice(1), 'the format of a date');
      else if (word === '-I' || word === '--iso-8601') format = '%F';
      else if (word === '-d' || word === '--date') relative = words.shift() ?? '';
      else if (/^(-d|--date=)/.test(word)) relative = word.replace(/^(-d|--date=)/, '');
      else
        throw unsupported(`the option ${this.fixed(word, 'an option')} of date is not translated`);
    }
    if (!format) throw unsupported('date has no +FORMAT');
    const [before, base, ...after] = this.#pieces(relative);
    if (base === undefined) return dateOutput(format, relative);
    if (before !== '' || after.length > 1)
      throw unsupported('a date must come first inside `date -d`');
    return dateOutput(format, after[0] as string, base as DateOutput);
  }
}
