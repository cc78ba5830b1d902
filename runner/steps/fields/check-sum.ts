import { createHash } from 'node:crypto';
import { failed } from '../../errors.js';
import { choice, expanded, list, parsed, text, type Settings } from '../../kettle/settings.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { editRows, type RowEditor } from '../../transformation/edit-rows.js';
import { findCharset } from '../../values/charsets.js';
import { CHECKSUMS } from '../../values/checksums.js';
import { compileFormatter } from '../../values/conversion.js';
import { createDefaultField } from '../../values/defaults.js';
import { compileJavaText } from '../../values/java-text.js';
import type { Field, Value } from '../../values/types.js';

/** Files from before these settings existed mean "yes". */
const unlessNo = (path: string) => parsed(path, (value) => /^(y|true|)$/i.test(value));

const settings = {
  algorithm: choice('checksumtype', ['CRC32', 'ADLER32', 'MD5', 'SHA-1', 'SHA-256'], 'CRC32'),
  target: expanded('resultfieldName'),
  form: choice('resultType', ['string', 'hexadecimal', 'binary'], 'string'),
  hasOldHex: unlessNo('compatibilityMode'),
  hasOldTexts: unlessNo('oldChecksumBehaviour'),
  method: choice('evaluationMethod', ['', 'BYTES', 'PENTAHO_STRINGS', 'NATIVE_STRINGS'], ''),
  separator: text('fieldSeparatorString'),
  sources: list('fields/field', text('name')),
};

type Summing = Settings<typeof settings>;

export default defineStep({
  ids: ['CheckSum'],
  summary: 'Adds a checksum or digest of chosen fields, or of all.',
  departures: ['When bytes are summed, a null adds none, where Kettle fails.'],
  settings,
  errorHop: true,
  fields({ settings: { algorithm, form, target }, input, name: origin }) {
    const digestType = form === 'binary' ? 'Binary' : 'String';
    const type = algorithm in CHECKSUMS ? 'Integer' : digestType;
    return input.append([createDefaultField(target, type, { origin })]);
  },
  initialise({ settings: { target, algorithm, hasOldHex } }) {
    if (target === '') throw failed('it names no result field');
    if (hasOldHex && algorithm === 'SHA-256') throw failed('SHA-256 has no compatibility mode');
  },
  run: (step) => editRows(step, (input) => compileEditor(step.settings, input), 'CheckSum001'),
});

function compileBytes(field: Field, summing: Summing): (value: Value) => Uint8Array {
  const method = summing.method || (summing.hasOldTexts ? 'NATIVE_STRINGS' : 'BYTES');
  if (field.type === 'Binary' && method !== 'PENTAHO_STRINGS') {
    return (value) => (value as Uint8Array | null) ?? Buffer.of();
  }
  const { encode } = findCharset();
  const isPlain = method !== 'PENTAHO_STRINGS' && field.type !== 'String';
  const textOf = isPlain ? compileJavaText(field.type) : compileFormatter(field);
  return (value) => encode(textOf(value) ?? (method === 'BYTES' ? '' : 'null'));
}

function compileSum({ algorithm, form, hasOldHex }: Summing): (bytes: Buffer) => Value {
  if (algorithm === 'CRC32' || algorithm === 'ADLER32') return CHECKSUMS[algorithm];
  const { decode } = findCharset();
  return (bytes) => {
    const digest = createHash(algorithm.replace('-', '')).update(bytes).digest();
    if (form === 'binary') return digest;
    if (form === 'string') return digest.join('-');
    // The old form reads the digest as text, and prints the low byte of each character.
    if (hasOldHex) return Buffer.from(decode(digest), 'latin1').toString('hex').toUpperCase();
    return digest.toString('hex');
  };
}

function compileEditor(summing: Summing, input: Layout): RowEditor {
  const { sources } = summing;
  const indices =
    sources.length > 0 ? sources.map((name) => input.require(name)) : [...input.fields.keys()];
  const encoders = indices.map((index) => compileBytes(input.fields[index], summing));
  const separator = Buffer.from(summing.separator);
  const sum = compileSum(summing);
  return (row) => {
    const parts = indices.flatMap((index, at) => [separator, encoders[at](row.get(index))]);
    row.set(input.size, sum(Buffer.concat(parts.slice(1))));
  };
}
