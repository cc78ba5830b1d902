import { compileFormatter, compileNullTest } from '../../values/conversion.js';
import { compileJavaText } from '../../values/java-text.js';
import { fitText, trimText } from '../../values/text.js';
import type { Field, Value } from '../../values/types.js';

interface Source {
  formats: Field;
  nullText: string;
}

interface Style {
  separator: string;
  enclosure: string;
  alwaysEncloses: boolean;
  neverEncloses: boolean;
  padded: boolean;
  isFast: boolean;
}

type Part = (value: Value) => string;

function withFormats(field: Field, { formats }: Source): Field {
  const mask = formats.mask ?? field.mask;
  return { ...field, ...formats, type: field.type, mask, lazy: undefined };
}

function needsEnclosure(text: string, { separator, enclosure, neverEncloses }: Style): boolean {
  return (
    !neverEncloses && (text.includes(enclosure) || (separator !== '' && text.includes(separator)))
  );
}

/** How a field's name stands in the header or footer. */
export function titleOf(name: string, isString: boolean, style: Style): string {
  const isEnclosed = (style.alwaysEncloses && isString) || needsEnclosure(name, style);
  return isEnclosed ? style.enclosure + name + style.enclosure : name;
}

function compileEnclosing(style: Style): (text: string) => string {
  const { enclosure, alwaysEncloses, padded } = style;
  return (text) => {
    if (
      text === '' ||
      enclosure === '' ||
      !((alwaysEncloses && !padded) || needsEnclosure(text, style))
    )
      return text;
    return enclosure + text.split(enclosure).join(enclosure + enclosure) + enclosure;
  };
}

/** A String with a length is padded or cut to it. A listed field is padded even when null. */
function compileString({ length, trim = 'none' }: Field, isListed: boolean): Part {
  return (value) => {
    if (value === null && !isListed) return '';
    const text = trimText((value as string | null) ?? '', trim);
    if (value === null && trim !== 'none') return text;
    return length < 0 ? text : fitText(text, length);
  };
}

/** How ConcatFields writes one field. `source` is absent when it joins all fields. */
export function compilePart(given: Field, source: Source | undefined, style: Style): Part {
  const nullText = source?.nullText ?? '';
  if (style.isFast) {
    const plainText = compileJavaText(given.type);
    const around = style.alwaysEncloses ? style.enclosure : '';
    return (value) => around + (plainText(value) ?? nullText) + around;
  }
  const field = source ? withFormats(given, source) : given;
  const isNull = compileNullTest(field);
  if (field.type === 'String') {
    const write = compileString(field, source !== undefined);
    const enclose = compileEnclosing(style);
    return (value) => enclose(nullText !== '' && isNull(value) ? nullText : write(value));
  }
  const format = compileFormatter({ ...field, padded: false });
  return (value) => (value === null ? nullText : (format(value) ?? ''));
}
