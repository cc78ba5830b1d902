import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { SamovarError } from '../../dist/runner/errors.js';
import { compileDateMask } from '../../dist/runner/values/date-mask.js';
import { compileNumberMask } from '../../dist/runner/values/number-mask.js';

const SEEDED = { seed: 1, numRuns: 2000 };
const textOf = (symbols) => fc.string({ unit: fc.constantFrom(...symbols), maxLength: 12 });

function unlessRefused(compile) {
  try {
    return compile();
  } catch (error) {
    assert.ok(error instanceof SamovarError, error);
    return undefined;
  }
}

/** The written text with a stretch of it replaced. */
function damage(text, [position, length, noise]) {
  const start = position % (text.length + 1);
  return text.slice(0, start) + noise + text.slice(start + length);
}

const edits = fc.tuple(fc.nat(), fc.nat(3), textOf('0019-+.,:E% ∞٣Z'));

test('any number mask is refused by name, or formats and parses anything without a crash', () => {
  const masks = textOf("###000,.;E%‰¤'- x");
  const holds = fc.property(masks, fc.double(), edits, (text, value, edit) => {
    const mask = unlessRefused(() => compileNumberMask(text));
    if (!mask) return;
    const written = mask.formatNumber(value);
    if (Number.isFinite(value)) assert.doesNotMatch(written, /undefined|NaN|Infinity|e[+-]/);
    const damaged = damage(written, edit);
    assert.match(typeof mask.parseNumber(damaged), /number|undefined/);
    const whole = mask.parseInteger(damaged) ?? 0;
    assert.equal(BigInt.asIntN(64, BigInt(whole)), BigInt(whole));
  });
  fc.assert(holds, SEEDED);
});

test('any date mask is refused by name, or formats and parses anything without a crash', () => {
  const masks = textOf("yyMMddHHmmssSEaZXzGwWDFukKhYLq'-/: ");
  const instants = fc.integer({ min: -7e13, max: 3e14 });
  const holds = fc.property(
    masks,
    instants,
    edits,
    fc.boolean(),
    (text, instant, edit, lenient) => {
      const mask = unlessRefused(() =>
        compileDateMask(text, { timeZone: 'Europe/Berlin', lenient }),
      );
      if (!mask) return;
      const written = mask.format(instant);
      assert.doesNotMatch(written, /undefined|NaN/);
      assert.ok(Number.isInteger(mask.parse(damage(written, edit)) ?? 0));
    },
  );
  fc.assert(holds, SEEDED);
});
