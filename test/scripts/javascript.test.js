import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { runEntries } from '../entries/support.js';
import { assertRefused, javaScript, outputOf, runStep } from './support.js';

const INPUT = {
  fields: ['name', 'same', 'n:Integer', 'no:Boolean', 'day:Date:yyyy-MM-dd', 'none'],
  rows: [['Ada', 'Ada', 7, 'N', '2024-02-29', null]],
};

const MEANINGS = {
  "Rhino's habits": [
    ['name == "Ada"', 'true'],
    ['name === "Ada"', 'false'],
    ['name == same', 'false'],
    ['no ? "truthy" : "falsy"', 'truthy'],
    ['typeof name + typeof n + none', 'objectobjectnull'],
    ['n + 1', '8'],
    ['[name.concat(n), -n, n * 2, n == 7, name != null, upper(name)]', 'Ada7,-7,14,true,true,ADA'],
    ['name.concat(n * 2) + typeof name + [n].indexOf(7)', 'Ada14object-1'],
    ['parseInt("010") + parseInt("010", 10)', '18'],
    ['name.equals(same) && name.equalsIgnoreCase("ADA")', 'true'],
    ['day.getYear() + " " + day.time', '124 1709164800000'],
    ['new Date(day).getFullYear()', '2024'],
    ['new Date(day).toLocaleDateString()', 'February 29, 2024'],
    ['new Date(0)', 'Thu Jan 01 1970 00:00:00 GMT+0000 (UTC)'],
    ['new java.lang.String("abc").length()', '3'],
    ['(function () { var sum = 0; for each (var x in [1, 2]) sum += x; return sum; })()', '3'],
  ],
  "Kettle's functions": [
    ['upper(substr(name, 1, 1)) + indexOf(name, "a") + trim(" x ")', 'D2x'],
    ['lpad(n, "0", 3) + rpad(name, ".", 4)', '007Ada.'],
    ['replace("a-b.c", "-", "+", "\\\\.", "")', 'a+bc'],
    ['[isEmpty(none), isEmpty(name), isNum("1.5"), isNum("x")]', 'true,false,true,false'],
    ['isRegExp("b", "a", "b") + str2RegExp("a12", "(\\\\D)(\\\\d+)")[1]', '212'],
    ['num2str(1234.5, "#,##0.00") + " " + str2num("1,234.5", "#,##0.0")', '1,234.50 1234.5'],
    ['[abs(-2), trunc(2.7), year(day), month(day), getDayNumber(day, "y")]', '2,2,2024,1,60'],
    ['date2str(dateAdd(day, "y", 1), "yyyy-MM-dd")', '2025-02-28'],
    ['dateDiff(str2date("01.02.2024", "dd.MM.yyyy"), day, "d")', '28'],
    ['getVariable("MISSING", "fallback") + getEnvironmentVar("MISSING") + Alert("x")', 'fallback'],
    ['(setVariable("V", "set", "r"), getVariable("V", ""))', 'set'],
    [
      'getInputRowMeta().indexOfValue("n") + getInputRowMeta().getValueMeta(2).getTypeDesc()',
      '2Integer',
    ],
  ],
  'Java classes': [
    ['new java.text.SimpleDateFormat("EEE d MMM", java.util.Locale.US).format(day)', 'Thu 29 Feb'],
    [
      'java.text.DateFormat.getDateInstance(java.text.DateFormat.LONG, java.util.Locale.GERMANY).format(day)',
      '29. Februar 2024',
    ],
    ['new java.util.GregorianCalendar(2024, 1, 29).get(java.util.Calendar.DAY_OF_WEEK) + 1', '6'],
    ['java.lang.Double.valueOf("1")', '1.0'],
    ['new java.util.ArrayList(java.util.Arrays.asList(name, n)).size()', '2'],
    [
      'Packages.org.pentaho.di.core.encryption.Encr.encryptPassword("etl")',
      '2be98afc86aa7f2e4cb79ce10be97bbd6',
    ],
    ['(importPackage(java.math), new BigDecimal("1.10").add(BigDecimal.ONE))', '2.10'],
  ],
};

describe('ScriptValueMod', () => {
  for (const [subject, meanings] of Object.entries(MEANINGS)) {
    test(subject, async () => {
      const script = meanings.map(([source], i) => `var result${i} = ${source};`).join('\n');
      const [row] = await outputOf(
        javaScript(
          script,
          meanings.map((_, i) => `result${i}`),
        ),
        INPUT,
      );
      const results = row.slice(INPUT.fields.length);
      assert.deepEqual(
        meanings.map(([source], i) => [source, results[i]]),
        meanings,
      );
    });
  }

  test('variables last from the start script through every row', async () => {
    const tabs = [
      [1, 'Start', 'var total = 10; function add(x) { total += x; }'],
      [2, 'End', 'writeToLog("m", "total " + total)'],
    ];
    const step = javaScript(
      'var last; var before = last; last = id; add(id)',
      ['total:Integer', 'before:Integer'],
      { tabs },
    );
    const { output, log } = await runStep(step, { rows: [[1], [2]] });
    assert.deepEqual(output, [
      ['1', '11', null],
      ['2', '13', '1'],
    ]);
    assert.match(log, /total 13/);
  });

  test('changes to `row` and inside a Date reach the next step, and assignments to a field do not', async () => {
    const script = 'row[0] = upper(row[0]); row[2] = 8; day.setDate(1); same = "other";';
    const [[name, same, n, , day]] = await outputOf(javaScript(script), INPUT);
    assert.deepEqual([name, same, n, day.slice(0, 10)], ['ADA', 'Ada', '8', '2024-02-01']);
  });

  test('in compatibility mode a field is changed in place', async () => {
    const script =
      'var text = day.Clone().dat2str("yyyy").getString() + n.getInteger(); name.upper();';
    const [row] = await outputOf(javaScript(script, ['text'], { compatible: true }), INPUT);
    assert.deepEqual([row[0], row.at(-1)], ['ADA', '20247']);
  });

  test('sees the pinned clock', async () => {
    const script = `var now = [new Date().getTime(), Date.now(), new java.util.Date().getTime(),
      java.lang.System.currentTimeMillis(), new java.util.GregorianCalendar().getTimeInMillis()];`;
    const rows = await outputOf(javaScript(script, ['now']), { options: { pinnedClock: 5000 } });
    assert.deepEqual(rows, [['1', '5000,5000,5000,5000,5000']]);
  });

  test('JavaScript dates follow user.timezone', async (t) => {
    const properties = path.join(process.env.KETTLE_HOME, '.kettle', 'kettle.properties');
    fs.mkdirSync(path.dirname(properties), { recursive: true });
    fs.writeFileSync(properties, 'user.timezone=America/New_York');
    t.after(() => fs.rmSync(properties));
    const script = `var made = new Date(2024, 2, 9, 12); made.setDate(10);
      var seen = [new Date(0).getHours(), made.toISOString(), made.getTimezoneOffset(),
        new Date("2024/01/02 03:04").toISOString(), new Date("1970-01-01T00:00:00Z").getTime()];`;
    const [[, seen]] = await outputOf(javaScript(script, ['seen']));
    assert.equal(seen, '19,2024-03-10T16:00:00.000Z,240,2024-01-02T08:04:00.000Z,0');
  });

  test("writes and reads files with Java's streams", async () => {
    const script = `importPackage(java.io);
      var file = getVariable("Internal.Transformation.Filename.Directory", "") + "/lines.txt";
      var writer = new PrintWriter(new OutputStreamWriter(new FileOutputStream(file), "ISO-8859-1"));
      writer.println("é"); writer.write("a\\r\\n\\n"); writer.close();
      new BufferedWriter(new FileWriter(file, true)).append("end").close();
      var reader = new BufferedReader(new InputStreamReader(new FileInputStream(file), "ISO-8859-1"));
      var lines = [];
      for (var line; (line = reader.readLine()) != null; ) lines.push(line);
      try { new FileReader(file + ".missing"); } catch (e) { lines.push(/FileNotFound/.test(e.javaException)); }`;
    assert.deepEqual(await outputOf(javaScript(script, ['lines'])), [['1', 'é,a,,end,true']]);
  });

  test('names the script, line and row of an error', async () => {
    const { failure } = await runStep(javaScript('var a;\nif (id == 2) a.b;'), {
      rows: [[1], [2]],
    });
    assert.match(failure.cause, /^script "Main", line 2: TypeError/);
    assert.equal(failure.row, 2);
  });

  test('refuses what is not built, with its line', async () => {
    await assertRefused(
      javaScript('\nnew java.net.Socket()'),
      /line 2: the Java class java.net.Socket/,
    );
    await assertRefused(
      javaScript('importPackage(java.net);\nnew Socket()'),
      /line 2: the Java class Socket/,
    );
    await assertRefused(javaScript('java.lang.System.exit(1)'), /java.lang.System.exit/);
    await assertRefused(
      javaScript('var d = new java.util.Date();\nd.toInstant()'),
      /line 2: the method toInstant/,
    );
    await assertRefused(javaScript('sendMail("a")'), /the function sendMail/);
    await assertRefused(
      javaScript('[1].map(function () { fileExists("a") })'),
      /fileExists .* callback/,
    );
    await assertRefused(
      javaScript('try {\n_step_.getSocketRepository() } catch (e) {}'),
      /line 2: the method getSocketRepository/,
    );
    await assertRefused(javaScript('_step_.getTrans().getSteps()'), /the method getSteps/);
  });
});

describe('EVAL', () => {
  /** Runs scripts one after another, each only if the one before was true. */
  const runScripts = (scripts, settings) =>
    runEntries(
      scripts.map((script) => ({ type: 'EVAL', script })),
      settings,
    );

  const print = (source) => `java.lang.System.out.println("printed " + ${source}); true`;

  test('`job` and `parent_job` are one job', async () => {
    const { log } = await runScripts([
      'job.setVariable("A", 1 + 1); true',
      print('parent_job.getVariable("A")'),
    ]);
    assert.match(log, /printed 2$/m);
  });

  test('the last statement decides which hop is followed', async () => {
    const { log } = await runScripts([
      print('1'),
      'if (errors == 0) { false; } else { true; }',
      print('3'),
    ]);
    assert.deepEqual(log.match(/printed \d/g), ['printed 1']);
  });

  test('sees the pinned clock', async () => {
    const { log } = await runScripts([print('new Date().getTime()')], {
      options: { pinnedClock: 5000 },
    });
    assert.match(log, /printed 5000$/m);
  });

  test('refuses a class or a method that is not built', async () => {
    await assert.rejects(
      runScripts(['org.h2.tools.Server.main()']),
      /the Java class org.h2.tools.Server/,
    );
    await assert.rejects(runScripts(['parent_job.getJobTracker()']), /the method getJobTracker/);
  });
});
