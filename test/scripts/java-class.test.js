import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid } from '../support/kettle-xml.js';
import { runKtr } from '../support/run.js';
import { assertRefused, eachRow, javaClass, outputOf, runStep } from './support.js';

/** What `body` leaves in the variable `out`. */
async function resultOf(body, members, settings) {
  const source = eachRow(
    `String out = ""; ${body} get(Fields.Out, "out").setValue(r, out);`,
    members,
  );
  const [[, out]] = await outputOf(javaClass(source, ['out']), settings);
  return out;
}

const PROGRAMS = [
  [
    'compound assignments narrow',
    'int i = 7; i /= 2.0; byte b = 127; b++; char c = \'a\'; c += 2; out = i + " " + b + c;',
    '3 -128c',
  ],
  [
    'assignments widen',
    'double d = 1; long[] l = {1, 2}; l[0] <<= 40; out = d / 2 + " " + l[0];',
    '0.5 1099511627776',
  ],
  [
    'increments give the old or the new value',
    'int i = 0; int[] a = new int[3]; a[i++] = ++i; out = java.util.Arrays.toString(a) + i;',
    '[2, 0, 0]2',
  ],
  [
    'labelled loops',
    'rows: for (int i = 0, n = 3; i < n; i++) { for (int j = 0; ; j++) { if (j > i) continue rows; if (i == 2) break rows; out += j; } }',
    '001',
  ],
  [
    'switch falls through',
    "for (char c : \"abz\".toCharArray()) { switch (c) { case 'a': out += 1; case 'b': out += 2; break; default: out += 3; } }",
    '1223',
  ],
  [
    'else belongs to the nearest if',
    'if (true) if (false) out = "a"; else out = "b"; int i = 0; do { out += i; } while (++i < 2);',
    'b01',
  ],
  [
    'exceptions are caught by class',
    'try { Long.parseLong("x"); } catch (NullPointerException e) { out = "null"; } catch (IllegalArgumentException e) { out = e.getMessage(); } finally { out += "!"; }',
    'For input string: "x"!',
  ],
  [
    'maps with generics',
    'Map<String, List<Integer>> m = new TreeMap<String, List<Integer>>(); m.put("b", new ArrayList<Integer>()); m.put("a", Arrays.asList(1, 2)); for (Map.Entry<String, List<Integer>> e : m.entrySet()) out += e.getKey() + e.getValue();',
    'a[1, 2]b[]',
  ],
  [
    'iterators remove',
    'List l = new ArrayList(Arrays.asList("a", "b", "c")); for (Iterator i = l.iterator(); i.hasNext();) if (!((String) i.next()).equals("b")) i.remove(); out += l;',
    '[b]',
  ],
  [
    'anonymous comparators',
    'List l = new ArrayList(Arrays.asList("ccc", "a", "bb")); Collections.sort(l, new Comparator() { public int compare(Object a, Object b) { return ((String) a).length() - ((String) b).length(); } }); out += l;',
    '[a, bb, ccc]',
  ],
  [
    'matchers',
    'Matcher m = Pattern.compile("(\\\\d+)").matcher("a12b3"); while (m.find()) out += m.group(1) + "@" + m.start();',
    '12@13@4',
  ],
  [
    'digests',
    'for (byte b : java.security.MessageDigest.getInstance("MD5").digest("a".getBytes())) out += String.format("%02x", b);',
    '0cc175b9c0f1b6a831c399e269772661',
  ],
  [
    'calendars',
    'Calendar c = Calendar.getInstance(); c.set(2024, Calendar.JANUARY, 31); c.add(Calendar.MONTH, 1); out += c.get(Calendar.DAY_OF_MONTH);',
    '29',
  ],
  [
    'arrays of arrays',
    'double[][] grid = new double[2][3]; grid[1][2] = 4; String names[] = {"a"}; out = grid[1][2] + names[0] + grid[0].length;',
    '4.0a3',
  ],
];

for (const [name, body, expected] of PROGRAMS) {
  test(name, async () => {
    assert.equal(await resultOf(body, 'import java.util.*;\nimport java.util.regex.*;'), expected);
  });
}

test('has nested classes, static members and overloads', async () => {
  const members = `
    static class Point {
      static int count;
      private final double x;
      Point(double x) { this.x = x; count++; }
      public String toString() { return "P" + x; }
    }
    private static final int BASE = 10;
    String show(long value) { return "long"; }
    String show(String value) { return "text"; }
    long factorial(long n) { return n <= 1 ? 1 : n * factorial(n - 1); }`;
  const body = 'out = new Point(BASE) + " " + Point.count + show(1) + show("") + factorial(20);';
  assert.equal(await resultOf(body, members), 'P10.0 1longtext2432902008176640000');
});

test('keeps its fields from row to row, past a batch, and writes a row at the end', async () => {
  const source = `
    long total;
    public boolean init(StepMetaInterface smi, StepDataInterface sdi) {
      total = Long.parseLong(getParameter("START"));
      return parent.initImpl(smi, sdi);
    }
    public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
      for (Object[] r = getRow(); r != null; r = getRow()) total += get(Fields.In, "n").getInteger(r);
      putRow(data.outputRowMeta, new Object[] { total });
      return false;
    }`;
  const usage_parameter = { parameter_tag: 'START', parameter_value: '5' };
  const step = javaClass(source, ['total:Integer'], {
    clear_result_fields: true,
    usage_parameters: { usage_parameter },
  });
  const rows = {
    name: 'Rows',
    type: 'RowGenerator',
    limit: 25_000,
    fields: { field: { name: 'n', type: 'Integer', nullif: 2 } },
  };
  const outcome = await runKtr({ steps: [rows, { name: 'Step', ...step }] });
  assert.deepEqual(outcome.rows('Step'), [['50005']]);
});

test('reads an info step, and writes to targets and to the error hop', async () => {
  const source = `
    java.util.Set known = new java.util.HashSet();
    public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
      if (first) {
        first = false;
        RowSet codes = findInfoRowSet("codes");
        Object[] code;
        while ((code = getRowFrom(codes)) != null) known.add(get(Fields.Info, "code").getString(code));
      }
      Object[] r = getRow();
      if (r == null) return false;
      if (known.contains(r[0])) putRowTo(data.outputRowMeta, r, findTargetRowSet("known"));
      else putError(getInputRowMeta(), r, 1, "unknown", "name", "E1");
      return true;
    }`;
  const step = javaClass(source, [], {
    info_steps: { info_step: { step_tag: 'codes', step_name: 'Codes' } },
    target_steps: { target_step: { step_tag: 'known', step_name: 'Known' } },
  });
  const error = {
    source_step: 'Step',
    target_step: 'Unknown',
    is_enabled: true,
    codes_valuename: 'code',
  };
  const outcome = await runKtr({
    steps: [
      grid('Rows', ['name'], [['a'], ['b']]),
      grid('Codes', ['code'], [['b']]),
      { name: 'Step', ...step },
      { name: 'Known', type: 'Dummy' },
      { name: 'Unknown', type: 'Dummy' },
    ],
    hops: [
      ['Rows', 'Step'],
      ['Codes', 'Step'],
      ['Step', 'Known'],
      ['Step', 'Unknown'],
    ],
    step_error_handling: { error },
  });
  assert.equal(outcome.failure, undefined);
  assert.deepEqual([outcome.rows('Known'), outcome.rows('Unknown')], [[['b']], [['a', 'E1']]]);
});

test('makes rows with no input', async () => {
  const source = `
    public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
      getRow();
      for (long n = 1; n <= 2; n++) putRow(data.outputRowMeta, new Object[] { n });
      return false;
    }`;
  const outcome = await runKtr({
    steps: [
      { name: 'Step', ...javaClass(source, ['n:Integer']) },
      { name: 'End', type: 'Dummy' },
    ],
  });
  assert.deepEqual(outcome.rows('End'), [['1'], ['2']]);
});

test('names the line and row of an exception', async () => {
  const step = javaClass(eachRow('long n = 1 / get(Fields.In, "id").getInteger(r);'));
  const { failure } = await runStep(step, { rows: [[1], [0]] });
  assert.match(failure.cause, /class "Processor", line 6: java.lang.ArithmeticException/);
  assert.equal(failure.row, 2);
});

test('sees the pinned clock', async () => {
  const body =
    'out = System.currentTimeMillis() + " " + new java.util.Date().getTime() + " " + java.util.Calendar.getInstance().getTimeInMillis();';
  assert.equal(await resultOf(body, '', { options: { pinnedClock: 1000 } }), '1000 1000 1000');
});

test('refuses what is outside the subset, with its line', async () => {
  const refused = (body, members, message) =>
    assertRefused(javaClass(eachRow(body, members)), message);
  await refused(
    'new Gson();',
    'import com.google.gson.Gson;',
    /line 6: the Java class com.google.gson.Gson/,
  );
  await refused('getSocketRepository();', '', /line 6: the method getSocketRepository/);
  await refused('', 'enum Kind { A }', /line 1: .*enum/);
  await refused('', 'class A {}\nclass B extends A {}', /line 2: extending a class/);
  await refused('Runnable task = () -> {};', '', /line 6: .*lambda/);
});
