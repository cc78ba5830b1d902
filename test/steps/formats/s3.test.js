import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runKtr } from '../../support/run.js';
import { startS3, WITHOUT_S3 } from '../../support/servers.js';
import { feed, rowsOf } from './support.js';

const WORKBOOK = { type: 'TypeExitExcelWriterStep', appendLines: true };
const FORMATS = [
  { extention: 'xlsx', output: WORKBOOK, input: { type: 'ExcelInput' }, count: 2 },
  { extention: 'xls', output: WORKBOOK, input: { type: 'ExcelInput' }, count: 2 },
  {
    extention: 'xml',
    output: { type: 'XMLOutput', xml_main_element: 'rows', xml_repeat_element: 'row' },
    input: { type: 'getXMLData', loopxpath: '/rows/row' },
    count: 1,
  },
  {
    extention: 'json',
    output: { type: 'JsonOutput', operation_type: 'writetofile', nrRowsInBloc: 0 },
    input: { type: 'JsonInput' },
    count: 1,
  },
];

test('each format is written twice to S3, and read back', { skip: WITHOUT_S3 }, async (t) => {
  const server = await startS3();
  t.after(() => server.stop());
  Object.assign(process.env, server.env);
  const fields = { field: { name: 'a', element: 'a', xpath: 'a', path: '$..a', type: 'String' } };
  for (const { extention, output, input, count } of FORMATS) {
    const writing = { ...output, file: { name: 's3://etl/out', extention }, fields };
    rowsOf(await feed(writing, ['a'], [['Zoë']]));
    rowsOf(await feed(writing, ['a'], [['Zoë']]));
    const reading = { name: 'Step', ...input, file: { name: `s3://etl/out.${extention}` }, fields };
    assert.deepEqual(rowsOf(await runKtr({ steps: [reading] })), Array(count).fill(['Zoë']));
  }
});
