import { InvalidArgumentError } from 'commander';

export function wholeNumber(word: string): number {
  if (!/^\d+$/.test(word)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(word);
}
