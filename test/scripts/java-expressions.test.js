import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import vm from 'node:vm';
import fc from 'fast-check';
import { compileJavaExpression } from '../../dist/runner/scripting/compiler/compile.js';
import { createLibrary } from '../../dist/runner/scripting/java/library.js';
import { textOf } from '../../dist/runner/scripting/java/values.js';
import { grid } from '../support/kettle-xml.js';
import { runKtr } from '../support/run.js';
import { assertRefused, calculations, outputOf, runStep } from './support.js';

const library = createLibrary({ options: {} });
const evaluate = (text) => textOf(compileJavaExpression({ name: 'test', text }, library, [])());

const MEANINGS = {
  'whole numbers': [
    ['7 / 2', '3'],
    ['-7 / 2', '-3'],
    ['-7 % 3', '-1'],
    ['1 - 2 - 3', '-4'],
    ['2 + 3 * 4 % 5', '4'],
    ['Integer.MAX_VALUE + 1', '-2147483648'],
    ['Integer.MAX_VALUE + 1L', '2147483648'],
    ['Long.MAX_VALUE * 2', '-2'],
    ['123456789 * 987654321', '-67153019'],
    ['9007199254740993L + 2', '9007199254740995'],
    ['(byte) 200', '-56'],
    ['(int) 3.99', '3'],
    ['(int) 1e20', '2147483647'],
    ['(int) 4294967297L', '1'],
    ['(long) -2.5', '-2'],
    ['1 << 33', '2'],
    ['1L << 33', '8589934592'],
    ['1 << 2 + 1', '8'],
    ['-1 >>> 28', '15'],
    ['0xFF & ~0x0F | 010', '248'],
    ['6 & 3 ^ 1', '3'],
    ['Math.round(-2.5)', '-2'],
    ['Math.floorMod(-7, 3)', '2'],
    ['Math.max(1, 2L) / 4', '0'],
    ['Integer.toHexString(-1)', 'ffffffff'],
    ['Long.parseLong("-ff", 16)', '-255'],
    ['new Long(3).intValue() / 2', '1'],
  ],
  conditions: [
    ['true || false && false', 'true'],
    ['1 < 2 == 2 < 3', 'true'],
    ['!false && false', 'false'],
    ['true | false & false', 'true'],
    ['1 > 2 ? "a" : 2 > 1 ? "b" : "c"', 'b'],
    ['1 < 2 ? "a" : 2 > 1 ? "b" : "c"', 'a'],
    ['true ? 1 : 2.0', '1.0'],
    ["true ? 'a' : 0", 'a'],
    ['(Object) "a" instanceof String && true', 'true'],
    ['1L == 1', 'true'],
    ['new Long(1).equals(1)', 'false'],
  ],
  'floating point': [
    ['7 / 2.0', '3.5'],
    ['(double) 7 / 2', '3.5'],
    ['(double) (7 / 2)', '3.0'],
    ['1e7', '1.0E7'],
    ['0.1 + 0.2', '0.30000000000000004'],
    ['0.1f + 0.2f', '0.3'],
    ['1 / 0.0', 'Infinity'],
    ['Math.pow(2, 3)', '8.0'],
    ['Math.round(2.345 * 100) / 100.0', '2.35'],
    ['Double.parseDouble(" 1.5 ")', '1.5'],
  ],
  strings: [
    ['1 + 2 + "x" + 1 + 2', '3x12'],
    ['"" + 1.0 + null + true + \'c\'', '1.0nulltruec'],
    ["'a' + 1", '98'],
    ["(char) ('a' + 1)", 'b'],
    ['"abc".charAt(1) - \'a\'', '1'],
    ['"a,b,,".split(",").length', '2'],
    ['"a,b,,".split(",", -1).length', '4'],
    ['"a.b".split("\\\\.")[1]', 'b'],
    ['"a.b".replace(".", "$0")', 'a$0b'],
    ["\"a.b\".replace('.', '-')", 'a-b'],
    ['"John Smith".replaceAll("(\\\\w+) (\\\\w+)", "$2, $1")', 'Smith, John'],
    ['"abc1".matches("[a-z]+")', 'false'],
    ['"\\u00a0a ".trim().length()', '2'],
    ['"apple".compareTo("cherry")', '-2'],
    ['"hello".hashCode()', '99162322'],
    ['"é".getBytes("UTF-8")[0]', '-61'],
    ['String.format("%05d|%-4s|%,.2f", 42, "a", 1234.565)', '00042|a   |1,234.57'],
    ['new StringBuilder("ab").append(1).reverse().toString()', '1ba'],
    ['java.net.URLDecoder.decode("a+%C3%A9", "UTF-8")', 'a é'],
  ],
  'the library': [
    ['new java.math.BigDecimal("1.10").add(java.math.BigDecimal.ONE)', '2.10'],
    ['java.math.BigDecimal.TEN.divide(new java.math.BigDecimal(3), 2, 4)', '3.33'],
    ['new java.math.BigInteger("2").pow(70)', '1180591620717411303424'],
    ['new java.text.DecimalFormat("#,##0.0").format(1234.25)', '1,234.2'],
    ['new java.text.SimpleDateFormat("dd/MM/yyyy").parse("32/01/2024").getMonth()', '1'],
    ['java.text.DateFormat.getDateInstance().format(new java.util.Date(0))', 'Jan 1, 1970'],
    ['new java.util.GregorianCalendar(2024, 1, 1).getActualMaximum(5)', '29'],
    ['java.sql.Timestamp.valueOf("2024-01-02 03:04:05.000000007").getNanos()', '7'],
    ['java.util.Arrays.asList(new String[] {"a", "b"}).contains("b")', 'true'],
    [
      'new java.util.HashSet(java.util.Arrays.asList("one", "two", "three", "four"))',
      '[four, one, two, three]',
    ],
    ['new java.util.Random(42).nextInt()', '-1170105035'],
    ['org.apache.commons.lang.StringUtils.leftPad("7", 3, "0")', '007'],
  ],
};

describe('Java expressions', () => {
  for (const [subject, meanings] of Object.entries(MEANINGS)) {
    test(subject, () => {
      assert.deepEqual(
        meanings.map(([text]) => [text, evaluate(text)]),
        meanings,
      );
    });
  }

  test('throw what Java throws', () => {
    assert.throws(() => evaluate('1 / 0'), /ArithmeticException: \/ by zero/);
    assert.throws(() => evaluate('Integer.parseInt("2147483648")'), /NumberFormatException/);
    assert.throws(() => evaluate('"abc".substring(2, 4)'), /StringIndexOutOfBoundsException/);
    assert.throws(() => evaluate('((String) null).length()'), /NullPointerException/);
    assert.throws(() => evaluate('(String) (Object) 1'), /ClassCastException/);
  });

  test('operators bind as in JavaScript, whose precedence is the same', () => {
    const symbol = fc.constantFrom('+', '-', '&', '|', '^', '<<', '>>');
    const terms = fc.array(fc.tuple(symbol, fc.constantFrom('1', '2 * 3', '-3', '~2', '7 % 4')), {
      maxLength: 6,
    });
    const agrees = fc.property(terms, (rest) => {
      const text = ['5', ...rest.flat()].join(' ');
      assert.equal(evaluate(text), String(vm.runInThisContext(text) | 0));
    });
    fc.assert(agrees, { seed: 1, numRuns: 300 });
  });

  test("int and long arithmetic wraps as two's complement does", () => {
    const operations = {
      '+': (a, b) => a + b,
      '-': (a, b) => a - b,
      '*': (a, b) => a * b,
      '/': (a, b) => a / b,
      '%': (a, b) => a % b,
    };
    for (const [bits, suffix] of [
      [32, ''],
      [64, 'L'],
    ]) {
      const whole = fc.bigInt({ min: -(2n ** BigInt(bits - 1)), max: 2n ** BigInt(bits - 1) - 1n });
      const symbols = fc.constantFrom(...Object.keys(operations));
      const wraps = fc.property(whole, symbols, whole.filter(Boolean), (a, symbol, b) => {
        const expected = BigInt.asIntN(bits, operations[symbol](a, b));
        assert.equal(evaluate(`(${a}${suffix}) ${symbol} (${b}${suffix})`), String(expected));
      });
      fc.assert(wraps, { seed: 1, numRuns: 100 });
    }
  });
});

describe('Janino', () => {
  const input = {
    fields: ['n:Integer', 'name'],
    rows: [
      [7, 'a'],
      [null, null],
    ],
  };

  test('sees nulls and earlier results, and replaces fields', async () => {
    const step = calculations(
      'Janino',
      ['n == null ? 0L : n / 2', 'Integer'],
      ['name + result1', 'String', 'name'],
    );
    assert.deepEqual(await outputOf(step, input), [
      ['7', 'a3', '3'],
      [null, 'null0', '0'],
    ]);
  });

  test('tells a field in parentheses from a cast', async () => {
    const step = calculations(
      'Janino',
      ['(Total) - 1', 'Integer'],
      ['(n) + (Total) * 2', 'Integer'],
    );
    const rows = await outputOf(step, { fields: ['n:Integer', 'Total:Integer'], rows: [[1, 5]] });
    assert.deepEqual(rows, [['1', '5', '4', '11']]);
  });

  test('names the row and field that fail', async () => {
    const { failure } = await runStep(calculations('Janino', ['n + 1', 'Integer']), input);
    assert.match(failure.cause, /NullPointerException/);
    assert.deepEqual([failure.step, failure.field, failure.row], ['Step', 'result1', 2]);
  });

  test('refuses a class or method that is not built', async () => {
    await assertRefused(
      calculations('Janino', ['1 +\njava.awt.Color.RED']),
      /line 2: the Java class java.awt.Color/,
    );
    await assertRefused(calculations('Janino', ['Math.ulp(1.0)']), /java.lang.Math.ulp/);
    await assertRefused(calculations('Janino', ['name.getClass()']), /the method getClass/);
  });
});

test('JavaFilter substitutes variables, and sends each row to one target', async () => {
  const filter = {
    name: 'Filter',
    type: 'JavaFilter',
    condition: 'n > ${LEAST}',
    send_true_to: 'Yes',
    send_false_to: 'No',
  };
  const outcome = await runKtr({
    info: { parameters: { parameter: { name: 'LEAST', default_value: '1' } } },
    steps: [
      grid('Rows', ['n:Integer'], [[1], [2]]),
      filter,
      { name: 'Yes', type: 'Dummy' },
      { name: 'No', type: 'Dummy' },
    ],
    hops: [
      ['Rows', 'Filter'],
      ['Filter', 'Yes'],
      ['Filter', 'No'],
    ],
  });
  assert.deepEqual([outcome.rows('Yes'), outcome.rows('No')], [[['2']], [['1']]]);
});
