import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { SamovarError } from '../../dist/runner/errors.js';
import { parseFormula } from '../../dist/runner/scripting/formula/parse.js';
import { assertRefused, calculations, outputOf, runStep } from './support.js';

const formulas = (...list) => calculations('Formula', ...list);

const INPUT = {
  fields: ['n:Integer', 'price:Number', 'full name', 'day:Date:yyyy-MM-dd', 'none'],
  rows: [[7, '0.1', '  Ada   Lovelace ', '2024-02-29', null]],
};

/** Each is a formula, the type of its field, and its result as `--capture` writes it. */
const MEANINGS = {
  arithmetic: [
    ['1 + 2 * 3 ^ 2', 'Integer', '19'],
    ['[n] / 2', 'Number', 3.5],
    ['[price] + 0.2', 'Number', 0.3],
    ['-[n] + 50%', 'Number', -6.5],
    ['INT(1 / 3 * 3)', 'Integer', '1'],
    ['INT(-1.5)', 'Integer', '-2'],
    ['MOD(-[n]; 3)', 'Integer', '2'],
    ['9007199254740992 + 1', 'Integer', '9007199254740993'],
    ['MAX(1; [n]; 3) + MIN(4; 2) + SUM(1; 2) + AVERAGE(1; 3) + ABS(-1)', 'Integer', '15'],
    ['VALUE("12.5") * 2', 'Number', 25],
  ],
  text: [
    ['TRIM([full name])', 'String', 'Ada Lovelace'],
    ['len([full name])', 'Integer', '17'],
    ['UPPER(LEFT("abc"; 2)) & RIGHT("abc") & MID("abcdef"; 2; 3)', 'String', 'ABcbcd'],
    ['"say ""hi"" " & [n]', 'String', 'say "hi" 7'],
    ['FIND("b"; "abcb"; 3)', 'Integer', '4'],
    ['SEARCH("B?d"; "abcd")', 'Integer', '2'],
    ['SUBSTITUTE("a.b.c"; "."; "-"; 2)', 'String', 'a.b-c'],
    ['REPLACE("abcd"; 2; 2; "X") & REPT("-"; 2)', 'String', 'aXd--'],
    ['TEXT([n]; "000") & TEXT([day]; " dd/MM")', 'String', '007 29/02'],
  ],
  'logic and nulls': [
    ['IF([n] > 5; "big"; 1 / 0)', 'String', 'big'],
    ['AND([n] >= 7; OR(FALSE(); NOT([n] <> 7)))', 'Boolean', true],
    ['[none] & "x"', 'String', null],
    ['IF(ISBLANK([none]); "blank"; [none])', 'String', 'blank'],
    ['ISERROR(FIND("z"; "abc"))', 'Boolean', true],
    ['CHOOSE(2; "a"; "b")', 'String', 'b'],
  ],
  dates: [
    ['YEAR([day]) * 10000 + MONTH([day]) * 100 + DAY([day])', 'Integer', '20240229'],
    ['WEEKDAY([day]) & WEEKDAY([day]; 2)', 'String', '54'],
    ['TEXT(DATE(2023; 14; 0); "yyyy-MM-dd")', 'String', '2024-01-31'],
    ['DATEDIF(DATE(2000; 3; 1); [day]; "y")', 'Integer', '23'],
    ['DATEDIF(DATE(2024; 1; 1); [day]; "d")', 'Integer', '59'],
    ['[day] - DATE(2024; 2; 1)', 'Integer', '28'],
    ['MONTH([day] + 1)', 'Integer', '3'],
    ['[day] > DATEVALUE("2024-02-28")', 'Boolean', true],
  ],
};

for (const [subject, meanings] of Object.entries(MEANINGS)) {
  test(subject, async () => {
    const [row] = await outputOf(
      formulas(...meanings.map(([source, type]) => [source, type])),
      INPUT,
    );
    const results = row.slice(INPUT.fields.length);
    assert.deepEqual(
      meanings.map(([source, type], i) => [source, type, results[i]]),
      meanings,
    );
  });
}

test('a formula sees earlier results, and can replace a field', async () => {
  const step = formulas(['[id] + 1', 'Integer'], ['[result1] * 10', 'Integer', 'id']);
  assert.deepEqual(await outputOf(step), [['20', '2']]);
});

test('NOW and TODAY follow the pinned clock', async () => {
  const step = formulas(['TEXT(NOW(); "yyyy-MM-dd HH:mm")'], ['TEXT(TODAY(); "yyyy-MM-dd HH:mm")']);
  const rows = await outputOf(step, {
    options: { pinnedClock: Date.parse('2020-05-06T07:08:00Z') },
  });
  assert.deepEqual(rows, [['1', '2020-05-06 07:08', '2020-05-06 00:00']]);
});

test('a failure names its field, row and cause', async () => {
  const { failure } = await runStep(formulas(['1 / [id]', 'Number']), { rows: [[1], [0]] });
  assert.deepEqual(
    [failure.field, failure.row, failure.cause],
    ['result1', 2, 'the formula divides by zero'],
  );
  const commas = await runStep(formulas(['IF([id] = 1, 2, 3)']));
  assert.match(commas.failure.cause, /separated by semicolons/);
  const misspelt = await runStep(formulas(['[di]']));
  assert.match(misspelt.failure.cause, /names \[di\]/);
});

test('refuses unknown functions, arrays and formulas past the limits', async () => {
  await assertRefused(
    formulas(['IF(TRUE(); 1; VLOOKUP(1; 2))']),
    /function VLOOKUP is not supported/,
  );
  await assertRefused(formulas(['SUM({1; 2})']), /arrays/);
  await assertRefused(formulas([`${'('.repeat(300)}1${')'.repeat(300)}`]), /nest at most/);
  await assertRefused(formulas([`1${'+1'.repeat(20_000)}`]), /at most 5000/);
});

const RANKS = { '=': 0, '<>': 0, '<=': 0, '&': 1, '+': 2, '-': 2, '*': 3, '/': 3, '^': 4 };

/** With only the parentheses that precedence needs. */
function print(term, rank = 0) {
  if (term.kind === 'number') return term.text;
  if (term.kind === 'text') return `"${term.text.replaceAll('"', '""')}"`;
  if (term.kind === 'field') return `[${term.text}]`;
  if (term.kind === 'call') return `${term.name}(${term.args.map((one) => print(one)).join('; ')})`;
  const own = RANKS[term.symbol];
  const text = `${print(term.left, own)} ${term.symbol} ${print(term.right, own + 1)}`;
  return own < rank ? `(${text})` : text;
}

const node = (kind, parts) =>
  fc.record({ kind: fc.constant(kind), ...parts }, { noNullPrototype: true });

test('the parser reads back any tree that is printed', () => {
  const { term } = fc.letrec((tie) => ({
    term: fc.oneof(
      { maxDepth: 5 },
      node('number', { text: fc.stringMatching(/^\d{1,5}(\.\d{1,3})?$/) }),
      node('text', { text: fc.stringMatching(/^[a";()[\]é -]{0,6}$/) }),
      node('field', { text: fc.stringMatching(/^[a-z;( é]{1,6}$/) }),
      node('call', {
        name: fc.constantFrom('IF', 'LOG10'),
        args: fc.array(tie('term'), { maxLength: 3 }),
      }),
      node('binary', {
        symbol: fc.constantFrom(...Object.keys(RANKS)),
        left: tie('term'),
        right: tie('term'),
      }),
    ),
  }));
  const readsBack = fc.property(term, (tree) => assert.deepEqual(parseFormula(print(tree)), tree));
  fc.assert(readsBack, { seed: 1, numRuns: 300 });
});

test('the parser answers any text with a tree or an error of its own', () => {
  const source = fc.string({ unit: fc.constantFrom(...'1.e"[]();,+-%<>= A{\\\n'), maxLength: 12 });
  const isAnswered = fc.property(source, (text) => {
    try {
      return 'kind' in parseFormula(text);
    } catch (error) {
      return error instanceof SamovarError;
    }
  });
  fc.assert(isAnswered, { seed: 1, numRuns: 1000 });
});
