import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { createEscaper } from '../../../dist/runner/steps/formats/xml/markup.js';
import { parseXml } from '../../../dist/runner/steps/formats/xml/tree.js';
import { grid } from '../../support/kettle-xml.js';
import { runKtr } from '../../support/run.js';
import { feed, inFolder, readFile, rowsOf, written } from './support.js';

function getXml(loopxpath, fields, more) {
  const field = fields.map((one, i) => ({
    name: `f${i}`,
    repeat: false,
    ...(one.xpath ? one : { xpath: one }),
  }));
  return { type: 'getXMLData', loopxpath, fields: { field }, ...more };
}

const STREAM = {
  type: 'XMLInputStream',
  includeXmlDataNameField: true,
  xmlDataNameField: 'name',
  includeXmlDataValueField: true,
  xmlDataValueField: 'value',
};

test('escaped text is read back as it was', () => {
  const unit = fc.constantFrom(...'<>&"\']a \n\r\té北😀');
  const writers = fc.constantFrom('transformer', 'woodstox');
  const property = fc.property(fc.string({ unit }), writers, (text, writer) => {
    const escape = createEscaper(writer, 'ISO-8859-1');
    const xml = `<a b="${escape.attribute(text)}">${escape.text(text)}</a>`;
    assert.doesNotMatch(xml, /[北😀]/u);
    const document = parseXml(Buffer.from(xml));
    assert.deepEqual([document.eval('string(/a/@b)'), document.root.content], [text, text]);
    document.dispose();
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});

test('getXMLData reads a file however it is encoded', async () => {
  const declared = (name) => `<?xml version="1.0" encoding="${name}"?>\r\n<a>é</a>`;
  for (const content of [
    Buffer.from(declared('ISO-8859-1'), 'latin1'),
    Buffer.from(`\ufeff${declared('UTF-16')}`, 'utf16le'),
    `\ufeff${declared('UTF-8')}`,
  ]) {
    assert.deepEqual(rowsOf(await readFile(getXml('/a', ['.']), content)), [['é']]);
  }
  const { failure } = await readFile(getXml('/a', ['.']), Buffer.from('<a>é</a>', 'latin1'));
  assert.match(failure.cause, /not UTF-8/);
});

test('entities from a DTD are refused, and a DTD alone is passed over', async () => {
  for (const doctype of [
    '[<!ENTITY e "text">]',
    '[<!ENTITY e SYSTEM "main.ktr">]',
    'SYSTEM "a.dtd"',
  ]) {
    const content = `<!DOCTYPE a ${doctype}><a>&e;</a>`;
    assert.match((await readFile(getXml('/a', ['.']), content)).failure.cause, /entit/i);
    const stream = { ...STREAM, file: undefined, filename: inFolder('in') };
    assert.match((await readFile(stream, content)).failure.cause, /line 1.*entity/);
  }
  const plain = await readFile(getXml('/a', ['.']), '<!DOCTYPE a SYSTEM "a.dtd"><a>&amp;</a>');
  assert.deepEqual(rowsOf(plain), [['&']]);
});

test('getXMLData sees a default namespace only when told to', async () => {
  const content = '<r xmlns="u" xmlns:p="v"><i k="1"><n>x</n><p:m>y<?q z?><!--c--></p:m></i></r>';
  const fields = [
    'n',
    { xpath: 'k', element_type: 'attribut' },
    { xpath: 'p:m', result_type: 'singlenode' },
  ];
  const aware = await readFile(
    getXml('/r/i', fields, { namespaceaware: true, ignorecomments: true }),
    content,
  );
  assert.deepEqual(rowsOf(aware), [['x', '1', '<p:m xmlns:p="v">y<?q z?></p:m>']]);
  assert.match((await readFile(getXml('/r/i', fields), content)).log, /namespace aware/);
});

test('a token stays text in its path', async () => {
  const content = `<r><i>o'k</i><v id="no">1</v><v id="o'k">2</v></r>`;
  const outcome = await readFile(
    getXml('/r/i', ['.', '../v[@id=@_f0-]'], { usetoken: true }),
    content,
  );
  assert.deepEqual(rowsOf(outcome), [["o'k", '2']]);
});

test('getXMLData names the line and field of a bad value or path', async () => {
  const { failure } = await readFile(
    getXml('//i', [{ xpath: '.', type: 'Integer' }]),
    '<r>\n<i>x</i></r>',
  );
  assert.match(failure.cause, /line 2: cannot convert "x"/);
  assert.equal(failure.field, 'f0');
  assert.match((await readFile(getXml('/r', ['a[']), '<r/>')).failure.cause, /XPath "a\["/);
});

test('XMLInputStream reads a field, and joins text with CDATA', async () => {
  const step = { ...STREAM, sourceFromInput: true, sourceFieldName: 'xml' };
  const rows = rowsOf(await feed(step, ['id', 'xml'], [['7', '<a>x<![CDATA[<y>]]></a>']]));
  assert.deepEqual(rows[2].toSpliced(1, 1), ['7', 'a', 'x<y>']);
  assert.equal(rows.length, 5);
});

test('XMLOutput writes attributes, a namespace and references', async () => {
  const step = {
    type: 'XMLOutput',
    encoding: 'ISO-8859-1',
    name_space: 'urn:x',
    xml_main_element: 'Rows',
    xml_repeat_element: 'Row',
    file: { name: inFolder('out'), extention: 'xml' },
    fields: {
      field: [{ name: 'a' }, { name: 'n', element: 'k', content_type: 'Attribute', format: '00' }],
    },
  };
  const outcome = await feed(
    step,
    ['a', 'n:Integer'],
    [
      ['北<', '1'],
      [null, null],
    ],
  );
  assert.equal(
    written(outcome, 'out.xml').toString(),
    `<?xml version='1.0' encoding='ISO-8859-1'?>\n<Rows xmlns="urn:x">\n<Row k="01"><a>&#x5317;&lt;</a></Row>\n<Row><a /></Row>\n</Rows>\n`,
  );
  const zipped = await feed(
    { ...step, file: { ...step.file, zipped: true } },
    ['a', 'n'],
    [['x', 'y']],
  );
  assert.ok(written(zipped, 'out.zip').includes('out.xml'));
  const broken = await feed({ ...step, fields: null }, ['a b'], [['x']]);
  assert.match(broken.failure.cause, /"a b" cannot name/);
  assert.deepEqual(fs.readdirSync(broken.folder), ['main.ktr']);
});

test('XMLJoin finds a parent by a key with a quote, in a default namespace', async () => {
  const join = {
    name: 'Step',
    type: 'XMLJoin',
    valueXMLField: 'out',
    targetXMLstep: 'Target',
    targetXMLfield: 'xml',
    sourceXMLstep: 'Source',
    sourceXMLfield: 'part',
    complexJoin: true,
    joinCompareField: 'key',
    targetXPath: "//o[@id='?']",
    omitXMLHeader: true,
    omitNullValues: true,
  };
  const steps = [
    grid('Target', ['xml'], [[`<r xmlns="u"><o id="1"/><o id="o'k"/></r>`]]),
    grid(
      'Source',
      ['key', 'part'],
      [["o'k", '<p:l xmlns:p="v" b="&amp;" a="1">&lt;&amp;<e/></p:l>']],
    ),
    join,
  ];
  const outcome = await runKtr({
    steps,
    hops: [
      ['Target', 'Step'],
      ['Source', 'Step'],
    ],
  });
  assert.equal(
    rowsOf(outcome)[0][1],
    `<r xmlns="u"><o id="1"/><o id="o'k"><p:l xmlns:p="v" a="1" b="&amp;">&lt;&amp;</p:l></o></r>`,
  );
});

test('XSDValidator follows includes, and tells invalid rows from a broken schema', async () => {
  const schema = (content) =>
    `<?xml version="1.0"?><schema xmlns="http://www.w3.org/2001/XMLSchema">${content}</schema>`;
  const files = {
    'my schemas/main.xsd': schema('<include schemaLocation="../shared/n.xsd"/>'),
    'shared/n.xsd': schema('<element name="n" type="int"/>'),
  };
  const step = {
    type: 'XSDValidator',
    xmlstream: 'xml',
    xdsfilename: inFolder('my schemas/main.xsd'),
    resultfieldname: 'ok',
    addvalidationmsg: true,
    validationmsgfield: 'why',
  };
  const documents = [['<n>1</n>'], ['<n>x</n>'], ['<n>']];
  const [good, bad, malformed] = rowsOf(await feed(step, ['xml'], documents, { files }));
  assert.deepEqual([good[1], good[2], bad[1], malformed[1]], [true, null, false, false]);
  assert.match(bad[2], /'x' is not a valid value/);
  assert.match(malformed[2], /not well-formed/);
  files['shared/n.xsd'] = schema('<element name="n" type="unknown"/>');
  assert.match(
    (await feed(step, ['xml'], documents, { files })).failure.cause,
    /not a usable schema/,
  );
});
