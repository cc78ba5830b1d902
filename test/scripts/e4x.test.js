import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, javaScript, outputOf, runStep } from './support.js';

const ORDER = `<?xml version="1.0"?>
<order id="7" xmlns:t="urn:tax">
  <!-- two lines -->
  <line sku="a" n="1"><name> Tea &amp; milk </name><price>2.5</price></line>
  <line sku="b" n="1"><name><![CDATA[<Cup>]]></name><price>10</price><t:rate>20</t:rate></line>
</order>`;

const MEANINGS = [
  ['order.@id', '7'],
  ['order["@id"] * 2', '14'],
  ['order.line.length() + " " + order.*.length() + " " + order.line.@*.length()', '2 2 4'],
  ['order.line[0].name', 'Tea & milk'],
  ['order.line[1].name.text().toUpperCase()', '<CUP>'],
  ['order.line[1].name() + order.line[0].children()[1].localName()', 'lineprice'],
  ['order..price[1] + "|" + order..@sku', '10|ab'],
  ['order.line.(@sku == wanted).price', '10'],
  ['order.line.(price < 5 && (@n) != 2).@sku', 'a'],
  ['order..price.(text() == "10").parent().attribute("sku")', 'b'],
  [
    '[order.missing == undefined, order.line != undefined, order.line[0].@n == order.line[1].@n]',
    'true,true,true',
  ],
  ['[typeof order, typeof (order.@id), typeof absent == "undefined"]', 'xml,xml,true'],
  ['order..tax::rate + order.line.*::rate + order.line.rate.length()', '20200'],
  ['true ? order.line.tax::rate : 0', '20'],
  [
    'order.line[0]',
    '<line sku="a" n="1">\n  <name>Tea &amp; milk</name>\n  <price>2.5</price>\n</line>',
  ],
  ['java.lang.Double.valueOf(order.@id)', '7.0'],
  ['"a..b .@c" + /x.(y)/.source', 'a..b .@cx.(y)'],
];

test('reads XML', async () => {
  const start = 'var order = new XML(text), wanted = "b", tax = new Namespace("urn:tax");\n';
  const script = start + MEANINGS.map(([source], i) => `var result${i} = ${source};`).join('\n');
  const step = javaScript(
    script,
    MEANINGS.map((_, i) => `result${i}`),
  );
  const [[, ...results]] = await outputOf(step, { fields: ['text'], rows: [[ORDER]] });
  assert.deepEqual(
    MEANINGS.map(([source], i) => [source, results[i]]),
    MEANINGS,
  );
});

test('loops over a list, in a default namespace', async () => {
  const script = `default xml namespace = "urn:a";
    var list = new XML('<a xmlns="urn:a"><b n="1"/><b n="2"/></a>').b, sum = 0, last;
    for each (var b in list) { sum += Number(b.@n); last = b.@n; }
    for (var i in list) sum += 10 * list[i].@n;`;
  assert.deepEqual(await outputOf(javaScript(script, ['sum:Integer', 'last:Integer'])), [
    ['1', '33', '2'],
  ]);
});

test('names the line at which XML is malformed or changed', async () => {
  const malformed = await runStep(javaScript('\nnew XML("<a><b></a>")'));
  assert.match(malformed.failure.cause, /line 2: the text is not well-formed XML/);
  const changed = await runStep(javaScript('var a = new XML("<a/>");\na.b = 1'));
  assert.match(changed.failure.cause, /line 2: changing XML with E4X is not supported/);
});

test('refuses literals and changes before the run', async () => {
  await assertRefused(javaScript('var a = <a/>;'), /line 1: an XML literal/);
  await assertRefused(javaScript('var a = new XML(id);\na.@b = 1'), /line 2: changing XML/);
  await assertRefused(javaScript('new XML(id).appendChild(1)'), /appendChild/);
});
