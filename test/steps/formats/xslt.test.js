import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { grid, ktr } from '../../support/kettle-xml.js';
import { folderWith, samovar } from '../../support/run.js';
import { feed, inFolder, rowsOf } from './support.js';

const sheet = (content, version = '1.0') =>
  `<xsl:stylesheet version="${version}" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">${content}</xsl:stylesheet>`;
const atRoot = (content) => `<xsl:template match="/">${content}</xsl:template>`;
const TOTAL = atRoot('<total of="{/o/@id}"><xsl:value-of select="sum(//n)"/></total>');
const ORDER = '<?xml version="1.0" encoding="GBK"?><o id="北é"><n>1</n><n>2.5</n></o>';
const STEP = {
  type: 'XSLT',
  fieldname: 'xml',
  resultfieldname: 'out',
  xslfilename: inFolder('my sheet.xsl'),
};

function transform(stylesheet, documents, more) {
  const rows = documents.map((one) => [one]);
  return feed({ ...STEP, ...more }, ['xml'], rows, { files: { 'my sheet.xsl': stylesheet } });
}

const resultsOf = (outcome) => rowsOf(outcome).map((row) => row.at(-1));
const properties = (values) => ({
  outputproperties: {
    outputproperty: Object.entries(values).map(([name, value]) => ({ name, value })),
  },
});

test('XSLT writes XML as Java does', async () => {
  assert.deepEqual(resultsOf(await transform(sheet(TOTAL), [ORDER, '<o/>'])), [
    '<?xml version="1.0" encoding="UTF-8"?><total of="北é">3.5</total>',
    '<?xml version="1.0" encoding="UTF-8"?><total of="">0</total>',
  ]);
});

test("output properties go over the stylesheet's own", async () => {
  const latin = sheet(`<xsl:output encoding="ISO-8859-1" omit-xml-declaration="no"/>${TOTAL}`);
  const run = async (values) => resultsOf(await transform(latin, [ORDER], properties(values)))[0];
  assert.equal(await run({ 'omit-xml-declaration': 'yes' }), '<total of="&#21271;é">3.5</total>');
  assert.equal(await run({ method: 'text' }), '3.5');
});

test('text output keeps its line breaks', async () => {
  const lines = '<xsl:output method="text"/><xsl:template match="n">n=<xsl:value-of select="."/>';
  const stylesheet = sheet(`${lines}<xsl:text>&#10;</xsl:text></xsl:template>`);
  assert.deepEqual(resultsOf(await transform(stylesheet, [ORDER])), ['n=1\nn=2.5\n']);
});

test('parameters keep their types, and text stays text', async () => {
  const names = ['text', 'count', 'flag'];
  const declared = names.map((name) => `<xsl:param name="${name}" select="'unset'"/>`).join('');
  const shown = atRoot(`<xsl:value-of select="concat($text, '|', //n[$count], '|', not($flag))"/>`);
  const parameter = names.map((name) => ({ name, field: name }));
  const outcome = await feed(
    { ...STEP, parameters: { parameter } },
    ['xml', 'text', 'count:Integer', 'flag:Boolean'],
    [
      [ORDER, `--x ' or "1`, '2', 'N'],
      [ORDER, null, '1', 'Y'],
    ],
    { files: { 'my sheet.xsl': sheet(`<xsl:output method="text"/>${declared}${shown}`) } },
  );
  assert.deepEqual(resultsOf(outcome), [`--x ' or "1|2.5|true`, 'unset|1|false']);
});

test('a field gives the stylesheet or its name, and a stylesheet may include another', async () => {
  const text = '<xsl:output method="text"/>';
  const folder = folderWith({ 'total.xsl': sheet(text + TOTAL) });
  const file = path.join(folder, 'total.xsl');
  const relative = path.relative(process.cwd(), file);
  for (const [xslfieldisafile, source] of [
    [true, file],
    [false, sheet(`<xsl:include href="${relative}"/>`)],
  ]) {
    const step = { ...STEP, xslfilefielduse: true, xslfilefield: 'xsl', xslfieldisafile };
    assert.deepEqual(resultsOf(await feed(step, ['xml', 'xsl'], [[ORDER, source]])), ['3.5']);
  }
});

test('a bad document or stylesheet fails with its place and cause', async () => {
  const { failure } = await transform(sheet(TOTAL), [ORDER, '<o>']);
  assert.deepEqual([failure.step, failure.row], ['Step', 2]);
  assert.match(failure.cause, /not well-formed/);
  const stop = atRoot('<xsl:message terminate="yes">no such order</xsl:message>');
  for (const [stylesheet, document, cause] of [
    [sheet(TOTAL), '<!DOCTYPE o [<!ENTITY e "x">]><o>&e;</o>', /entities/],
    [sheet(TOTAL, '2.0'), ORDER, /XSLT 2.0 is not supported/],
    [sheet(atRoot('<xsl:value-of select="nothing()"/>')), ORDER, /function nothing not found/],
    [sheet(stop), ORDER, /no such order/],
    ['<html/>', ORDER, /must be xsl:stylesheet/],
  ]) {
    assert.match((await transform(stylesheet, [document])).failure.cause, cause);
  }
});

test('a missing xsltproc is named before any row moves', async () => {
  const steps = [grid('Rows', ['xml'], [[ORDER]]), { name: 'Step', ...STEP }];
  const folder = folderWith({ 'main.ktr': ktr({ steps }) });
  const env = { ...process.env, PATH: folder };
  const { code, output } = await samovar(['run', path.join(folder, 'main.ktr')], { env });
  assert.equal(code, 1);
  assert.match(output, /cannot run xsltproc/);
});
