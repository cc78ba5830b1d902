import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  compileJavaRegex,
  quoteJavaRegex,
  splitByRegex,
  translateReplacement,
} from '../../dist/runner/values/java-regex.js';

function replaceAll(pattern, text, replacement) {
  const regex = compileJavaRegex(pattern, { flags: 'g' });
  return text.replace(regex, translateReplacement(replacement, regex));
}

test("Java's syntax matches what it does in Java", () => {
  for (const [pattern, text, expected] of [
    ['a(?i)b|c', 'aB AB C', '<aB> AB <C>'],
    ['(?i:é)|(?iu:ü)', 'É Ü', 'É <Ü>'],
    ['\\p{Punct}+', 'a!?é', 'a<!?>é'],
    ['\\p{IsHan}+', 'a中文', 'a<中文>'],
    ['[a-z&&[^aeiou]]+', 'string', '<str>i<ng>'],
    ['[\\w-.]+', 'a-b.c d', '<a-b.c> <d>'],
    ['\\Q1+1\\E', '1+1 11', '<1+1> 11'],
    ['a++a', 'aaa', 'aaa'],
    ['\\bé\\w', 'éa céa', '<éa> céa'],
    ['\\s', '\u00a0 ', '\u00a0< >'],
    ['(?x) a  b # note', 'ab', '<ab>'],
    ['.$', 'ab\r\n', 'a<b>\r\n'],
  ])
    assert.equal(replaceAll(pattern, text, '<$0>'), expected, pattern);
});

test('groups keep their numbers past possessive and atomic parts', () => {
  assert.equal(replaceAll('(?>x*)(a)b*+(?<last>c)\\1', 'xabca', '$2$1${last}\\$$11'), 'cac$a1');
});

test('what is malformed or cannot be matched is named', () => {
  assert.throws(() => compileJavaRegex('\\Ga'), { code: 'Unsupported', message: /\\G/ });
  assert.throws(() => compileJavaRegex('\\p{InRunic}'), { code: 'Unsupported' });
  for (const pattern of ['(a', 'a)', '[a', '*a', '[z-a]', '\\y', 'a{2,1}']) {
    assert.throws(() => compileJavaRegex(pattern), /is malformed/, pattern);
  }
  assert.throws(() => replaceAll('a', 'a', '$1'), /\$1 names no group/);
});

test('quoted text matches itself', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.string(), (wide, plain) =>
      compileJavaRegex(quoteJavaRegex(wide + plain), { whole: true, flags: 'x' }).test(
        wide + plain,
      ),
    ),
    { seed: 1 },
  );
});

test('splitting drops empty parts at the end unless there is a limit', () => {
  const comma = compileJavaRegex('(,)', { flags: 'g' });
  assert.deepEqual(
    [0, -1, 2].map((limit) => splitByRegex(',a,,', comma, limit)),
    [
      ['', 'a'],
      ['', 'a', '', ''],
      ['', 'a,,'],
    ],
  );
});
