import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import * as sheetJs from '@e965/xlsx';
import fc from 'fast-check';
import { resolveFile } from '../../../dist/runner/files/resolve.js';
import { XlsBook } from '../../../dist/runner/steps/formats/excel/write/xls-book.js';
import {
  ofType,
  readSubstream,
  TYPE,
} from '../../../dist/runner/steps/formats/excel/write/xls-records.js';
import { folderWith } from '../../support/run.js';
import { XlsxSheet } from '../../../dist/runner/steps/formats/excel/write/xlsx-sheet.js';
import { feed, inFolder, readFile, rowsOf, written } from './support.js';

function writer({ file, ...rest } = {}) {
  const naming = { name: inFolder('out'), extention: 'xlsx', sheetname: 'Data', ...file };
  return { type: 'TypeExitExcelWriterStep', header: true, file: naming, ...rest };
}

function workbook(sheets, bookType = 'xlsx') {
  const book = sheetJs.utils.book_new();
  for (const [name, rows] of Object.entries(sheets)) {
    sheetJs.utils.book_append_sheet(book, sheetJs.utils.aoa_to_sheet(rows), name);
  }
  return sheetJs.write(book, { type: 'buffer', bookType, bookSST: true });
}

const open = (bytes) => sheetJs.read(bytes, { cellNF: true, sheetStubs: true });
const table = (bytes, name = 'Data') =>
  sheetJs.utils.sheet_to_json(sheetJs.read(bytes).Sheets[name], { header: 1 });

for (const extention of ['xlsx', 'xls']) {
  const name = `out.${extention}`;

  test(`${extention}: cells keep their types, and text stays text`, async () => {
    const texts = ['=1+1', ' <a> & _x0041_ ', '北'.repeat(9000), '007'];
    const field = [
      { name: 't' },
      { name: 'n', format: '0.000' },
      { name: 'd', format: 'yyyy-mm-dd' },
      { name: 'b' },
    ];
    const step = writer({ file: { extention, autosizecolums: true }, fields: { field } });
    const rows = texts.map((text) => [text, '1.5', '2021-03-04', 'Y']);
    const bytes = written(
      await feed(step, ['t', 'n:Number:#.#', 'd:Date:yyyy-MM-dd', 'b:Boolean'], rows),
      name,
    );
    const sheet = open(bytes).Sheets.Data;
    assert.deepEqual(
      [sheet.A2.t, sheet.A2.f, sheet.B2.w, sheet.C2.w, sheet.D2.v],
      ['s', undefined, '1.500', '2021-03-04', true],
    );
    const input = {
      type: 'ExcelInput',
      header: true,
      fields: { field: { name: 't', type: 'String' } },
    };
    assert.deepEqual(rowsOf(await readFile(input, bytes)).flat(), texts);
  });

  test(`${extention}: rows are appended, overwritten or pushed down`, async () => {
    const files = {
      [name]: workbook(
        {
          Other: [['kept']],
          Data: [
            ['h', 'i'],
            ['old', 1],
          ],
        },
        extention,
      ),
    };
    for (const [settings, expected] of [
      [
        { appendLines: true, appendOmitHeader: true, appendEmpty: 1 },
        [['h', 'i'], ['old', 1], [], ['new']],
      ],
      [
        { startingCell: 'B2', header: false },
        [
          ['h', 'i'],
          ['old', 'new'],
        ],
      ],
      [{ startingCell: 'A2', rowWritingMethod: 'push' }, [['h', 'i'], ['a'], ['new'], ['old', 1]]],
      [{ footer: true, file: { extention, if_sheet_exists: 'new' } }, [['a'], ['new'], ['a']]],
    ]) {
      const step = writer({ file: { extention }, ...settings });
      const bytes = written(await feed(step, ['a'], [['new']], { files }), name);
      assert.deepEqual(table(bytes), expected);
      assert.deepEqual(table(bytes, 'Other'), [['kept']]);
    }
  });
}

test('a template keeps its formulas and lends its sheet and styles', async () => {
  const files = {
    't.xlsx': workbook({
      Form: [
        [
          { t: 'n', v: 1, z: '0.0%' },
          { t: 'n', v: 2, f: 'A1*2' },
        ],
      ],
    }),
  };
  const template = {
    enabled: true,
    filename: inFolder('t.xlsx'),
    sheet_enabled: true,
    sheetname: 'Form',
    hidden: true,
  };
  const field = [
    { name: 'n', styleCell: 'Form!A1' },
    { name: 'f', formula: true },
  ];
  const step = writer({
    template,
    header: false,
    startingCell: 'A2',
    makeSheetActive: true,
    fields: { field },
  });
  const run = (own) => feed(own, ['n:Integer', 'f'], [['3', 'A2&"<"']], { files });
  const book = open(written(await run(step), 'out.xlsx'));
  const { B1, A2, B2 } = book.Sheets.Data;
  assert.deepEqual([B1.f, A2.w, B2.f], ['A1*2', '300.0%', 'A2&"<"']);
  assert.deepEqual(
    book.Workbook.Sheets.map(({ Hidden }) => Hidden),
    [1, 0],
  );
  const pushed = await run({ ...step, startingCell: 'A1', rowWritingMethod: 'push' });
  assert.match(pushed.failure.cause, /cannot be pushed down/);
});

test('a failed run leaves the old workbook as it was', async () => {
  const old = workbook({ Data: [['old']] });
  const outcome = await feed(writer(), ['a'], [['x'], ['x'.repeat(40_000)]], {
    files: { 'out.xlsx': old },
  });
  assert.match(outcome.failure.cause, /at most 32767 characters/);
  assert.deepEqual([outcome.failure.row, outcome.failure.field], [2, 'a']);
  assert.deepEqual(fs.readFileSync(`${outcome.folder}/out.xlsx`), old);
});

test('what cannot be written is refused by name', async () => {
  for (const [step, cause] of [
    [writer({ file: { sheetname: 'a/b' } }), /cannot name a sheet/],
    [
      writer({ file: { extention: 'xls' }, fields: { field: { name: 'a', formula: true } } }),
      /<formula>/,
    ],
    [writer({ fields: { field: { name: 'a', commentField: 'a' } } }), /<commentField>/],
    [{ ...writer(), type: 'ExcelOutput', custom: { header_image: 'a.png' } }, /<header_image>/],
    [writer(), /not an xlsx workbook/],
  ]) {
    const running = feed(step, ['a'], [['x']], { files: { 'out.xlsx': 'a,b\n' } });
    assert.match(await running.then(({ failure }) => failure.cause, String), cause);
  }
});

test('ExcelOutput appends to its own workbook with no second header', async () => {
  const step = {
    ...writer({ file: { extention: 'xls', nullisblank: true } }),
    type: 'ExcelOutput',
    append: true,
  };
  const first = written(await feed(step, ['a', 'b'], [[null, 'x']]), 'out.xls');
  const outcome = await feed(step, ['a', 'b'], [['y', 'z']], { files: { 'out.xls': first } });
  assert.deepEqual(
    table(written(outcome, 'out.xls')).map((row) => [...row]),
    [
      ['a', 'b'],
      [undefined, 'x'],
      ['y', 'z'],
    ],
  );
});

test('ExcelOutput gives the header its look, and protects the sheet', async () => {
  const file = { extention: 'xls', protect_sheet: true, password: 'test' };
  const custom = {
    header_font_bold: true,
    header_font_size: 14,
    header_background_color: 'yellow',
  };
  const bytes = written(
    await feed({ ...writer({ file }), type: 'ExcelOutput', custom }, ['a'], [['x']]),
    'out.xls',
  );
  assert.equal(sheetJs.read(bytes, { cellStyles: true }).Sheets.Data.A1.s.fgColor.rgb, 'FFFF00');
  const stream = Buffer.from(
    sheetJs.CFB.find(sheetJs.CFB.read(bytes, { type: 'buffer' }), '/Workbook').content,
  );
  const { data: font } = ofType(readSubstream(stream, 0), TYPE.Font)[4];
  assert.deepEqual([font.readUInt16LE(0), font.readUInt16LE(6)], [280, 700]);
  assert.ok(stream.includes(Buffer.from('13000200ebcb', 'hex')), "Excel's hash of the password");
});

test('texts of any length survive being added to an xls workbook in two sittings', async () => {
  const text = fc
    .tuple(fc.constantFrom('a', '北', '😀'), fc.nat(5000))
    .map(([unit, n]) => unit.repeat(n));
  const texts = fc.array(text, { minLength: 1, maxLength: 5 });
  const file = resolveFile(`${folderWith()}/out.xls`, {});
  const append = async (source, added) => {
    const book = await XlsBook.open(source);
    const sheet = book.findSheet('Data') ?? book.createSheet('Data');
    for (const one of added) sheet.set(sheet.rowCount, 0, one, {});
    fs.writeFileSync(file.path, Buffer.concat([...book.save()]));
  };
  const property = fc.asyncProperty(texts, texts, async (first, second) => {
    await append(undefined, first);
    await append(file, second);
    assert.deepEqual(table(fs.readFileSync(file.path)).flat(), [...first, ...second]);
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
});

test('ExcelInput warns of a cell that holds an error, in each kind of workbook', async () => {
  const step = { type: 'ExcelInput', fields: { field: { name: 'f', type: 'Number' } } };
  for (const kind of ['xlsx', 'xls', 'ods']) {
    // NaN is saved as the error #NUM!.
    const book = workbook({ Data: [[{ t: 'n', v: NaN }], [1]] }, kind);
    assert.match((await readFile(step, book)).log, /holds an error/, kind);
  }
});

test('ExcelInput warns of cells that it most likely misreads, and fails on them when strict', async () => {
  const read = (type, cell, settings) =>
    readFile(
      { type: 'ExcelInput', fields: { field: { name: 'f', type } } },
      workbook({ Data: [[cell]] }),
      settings,
    );
  for (const [type, cell, warning] of [
    ['Date', 44_259, /cell A1, field "f": a number with no date format/],
    ['Number', { t: 'n', v: 44_259, z: 'yyyy-mm-dd' }, /a date is read as a number/],
    ['Number', '1234,5', /looks like the decimal symbol/],
    ['Number', { t: 'e', v: 0x2a }, /holds an error/],
  ]) {
    assert.match((await read(type, cell)).log, warning);
    assert.match((await read(type, cell, { options: { strict: true } })).failure.cause, warning);
  }
  assert.deepEqual(rowsOf(await read('Number', '1,234.5', { options: { strict: true } })), [
    [1234.5],
  ]);
});

test('a sheet edited in two sittings is the same as one edited in one', () => {
  const value = fc.oneof(
    fc.string({ unit: fc.constantFrom(...'<>/"& rcs=\n') }),
    fc.integer(),
    fc.constant(null),
  );
  const edits = fc.array(fc.tuple(fc.nat(3), fc.nat(30), value));
  const edit = (xml, cells) => {
    const sheet = new XlsxSheet(xml, () => 1);
    for (const cell of cells) sheet.set(...cell, {});
    return sheet.toBuffer().toString();
  };
  const empty = '<x:worksheet xmlns:x="u"><x:sheetData/></x:worksheet>';
  const property = fc.property(edits, edits, (first, second) => {
    assert.equal(edit(edit(empty, first), second), edit(empty, [...first, ...second]));
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});
