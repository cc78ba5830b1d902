import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { choice, group, list, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { createDefaultField } from '../../values/defaults.js';
import type { Value, ValueType } from '../../values/types.js';
import { appendGenerated, forEachRow } from '../core/generated-fields.js';

interface Kind {
  type: ValueType;
  length: number;
  precision: number;
  next: () => Value;
}

function ofText(length: number, next: () => string): Kind {
  return { type: 'String', length, precision: 0, next };
}

const KINDS: Record<string, Kind> = {
  'random number': { type: 'Number', length: 10, precision: 5, next: Math.random },
  'random integer': {
    type: 'Integer',
    length: 10,
    precision: 0,
    next: () => randomInt(-(2 ** 31), 2 ** 31),
  },
  'random string': ofText(13, () => (randomBytes(8).readBigUInt64BE() >> 1n).toString(32)),
  'random uuid': ofText(36, () => randomUUID()),
  'random uuid4': ofText(36, () => randomUUID()),
  // The HMAC of nothing under a key that is thrown away is as good as random bytes.
  'random machmacmd5': ofText(100, () => randomBytes(16).toString('hex')),
  'random machmacsha1': ofText(100, () => randomBytes(20).toString('hex')),
};

const NOTHING: Kind = { type: 'None', length: -1, precision: -1, next: () => null };

export default defineStep({
  ids: ['RandomValue'],
  summary: 'Adds random numbers, texts or UUIDs to every row, or writes one row of them.',
  departures: ["Both kinds of UUID are random; Kettle's first kind holds the time and the host."],
  settings: {
    lines: list(
      'fields/field',
      group({ name: text('name'), kind: choice('type', KINDS, NOTHING) }),
    ),
  },
  fields: ({ settings, input, name: origin }) =>
    input.append(
      settings.lines.map(({ name, kind: { type, length, precision } }) =>
        createDefaultField(name, type, { length, precision, origin }),
      ),
    ),
  run: (step) =>
    appendGenerated(
      step,
      step.settings.lines.map(({ kind }) => forEachRow(kind.next)),
    ),
});
