import path from 'node:path/posix';
import { unsupported } from '../../../runner/errors.js';
import type { Shell } from './shell.js';

const SECONDS = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };

/** Programs that run another, each with its options that take a value. */
const WRAPPERS = new Map([
  ['flock', /^(-[a-z]*[wE]|--(wait|timeout|conflict-exit-code))$/],
  ['timeout', /^(-[sk]|--(signal|kill-after))$/],
  ['nice', /^(-n|--adjustment)$/],
  ['ionice', /^(-[cn]|--class(data)?)$/],
  ...['env', 'nohup', 'exec', 'time', 'chronic', 'sh', 'bash'].map((name) => [name, /^$/] as const),
]);

/** What the programs around Pan or Kitchen add to it. */
export interface Wrapping {
  environment: Map<string, string>;
  /** The paths of lock files. */
  locks: string[];
  /** `flock` would not wait, or not for ever. */
  givesUp?: boolean;
  deadlineSeconds?: number;
}

/** Takes the wrappers off a command, and gives the words that are left, or the text of `-c`. */
export function unwrap(command: string[], wrapping: Wrapping, shell: Shell): string[] | string {
  const words = [...command];
  for (let name; WRAPPERS.has((name = path.basename(words[0] ?? '')));) {
    words.shift();
    const options = takeOptions(words, WRAPPERS.get(name)!);
    const has = (pattern: RegExp) => options.some((option) => pattern.test(option));
    if (name === 'env') takeSettings(words, options, wrapping);
    if (name === 'timeout')
      wrapping.deadlineSeconds = secondsOf(shell.fixed(words.shift() ?? '', 'a timeout'));
    if (name === 'flock') {
      if (has(/^(-[a-z]*[su]|--(shared|unlock))/))
        throw unsupported('only an exclusive flock is translated');
      wrapping.locks.push(path.normalize(shell.fixed(words.shift() ?? '', "a lock's name")));
      wrapping.givesUp ||= has(/^(-[a-z]*[nw]|--(nb|nonblock|wait|timeout))/);
      if (words[0] === '-c' || words[0] === '--command') return scriptOf(words[1]);
    }
    if (name.endsWith('sh') && has(/^-[a-z]*c$/)) return scriptOf(words[0]);
  }
  return words;
}

function takeOptions(words: string[], takesValue: RegExp): string[] {
  const options: string[] = [];
  while (words[0]?.startsWith('-')) {
    options.push(words.shift()!);
    if (takesValue.test(options.at(-1)!)) words.shift();
  }
  return options;
}

function takeSettings(words: string[], options: string[], { environment }: Wrapping): void {
  if (options.length > 0) throw unsupported(`the option ${options[0]} of env is not translated`);
  for (let pair; (pair = /^(\w+)=(.*)$/s.exec(words[0] ?? '')); words.shift()) {
    environment.set(pair[1], pair[2]);
  }
}

function scriptOf(text: string | undefined): string {
  if (text === undefined) throw unsupported('-c has no command');
  return text;
}

function secondsOf(duration: string): number | undefined {
  const [, count, unit] = /^(\d*\.?\d+)([smhd]?)$/.exec(duration) ?? [];
  if (!count) throw unsupported(`"${duration}" is no duration for timeout`);
  return Math.ceil(Number(count) * SECONDS[unit as 's']) || undefined;
}
