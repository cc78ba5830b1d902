import { currentTime, type RunOptions } from '../options.js';
import { compileDateMask } from '../values/date-mask.js';
import { COMPATIBLE_DATE_MASK } from '../values/java-text.js';

// People filter their mail on these lines, so they are laid out as Kettle's are.

export function dateLine(options: RunOptions): string {
  return `Message date: ${compileDateMask(COMPATIBLE_DATE_MASK).format(currentTime(options))}`;
}

export function contactLines(person: string, phone: string): string[] {
  if (person === '' && phone === '') return [];
  return [
    'Contact information :',
    '---------------------',
    `Person to contact : ${person}`,
    `Telephone number  : ${phone}`,
    '',
  ];
}

/** Only the comment of an HTML message is markup. */
export function joinLines(lines: string[], isHtml: boolean): string {
  const text = lines.map((line) => `${line}\n`).join('');
  return isHtml ? text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`) : text;
}
