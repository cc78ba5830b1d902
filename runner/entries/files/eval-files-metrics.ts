import { failed } from '../../errors.js';
import type { FileInfo } from '../../files/file-ref.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { fieldAsText, rowAt } from '../../job/result-rows.js';
import { countRows } from '../../job/parcels.js';
import { choice, expanded, flag, group, list, type Settings } from '../../kettle/settings.js';
import { ORDER_TEST, readNumber, testOrder } from '../order-test.js';
import { compileMask, filesAt, resultFiles } from './selection.js';

const settings = {
  source: choice('source_files', ['files', 'filenamesresult', 'previousresult'], 'files'),
  places: list(
    'fields/field',
    group({
      name: expanded('source_filefolder'),
      mask: expanded('wildcard'),
      deep: flag('include_subFolders'),
    }),
  ),
  resultMask: expanded('result_filenames_wildcard'),
  nameField: expanded('result_field_file'),
  maskField: expanded('result_field_wildcard'),
  deepField: expanded('result_field_includesubfolders'),
  measure: choice('evaluation_type', ['size', 'count'], 'size'),
  unit: choice('scale', { bytes: 1, kbytes: 2 ** 10, mbytes: 2 ** 20, gbytes: 2 ** 30 }, 1),
  test: ORDER_TEST,
};

type MetricsEntry = Entry<Settings<typeof settings>>;

export default defineEntry({
  ids: ['EVAL_FILES_METRICS'],
  summary: 'Tests the number of some files, or their total size.',
  settings,
  async run(entry) {
    const { source, measure, unit, test } = entry.settings;
    const files = source === 'filenamesresult' ? await inResult(entry) : await atPlaces(entry);
    const bytes = files.reduce((sum, { size }) => sum + size, 0);
    entry.log.detailed(`${files.length} files hold ${bytes} bytes`);
    return testOrder(measure === 'size' ? bytes / unit : files.length, test, readNumber);
  },
});

async function inResult(entry: MetricsEntry): Promise<FileInfo[]> {
  const matches = compileMask(entry.settings.resultMask);
  const wanted = resultFiles(entry).filter(({ name }) => matches(name));
  return (await Promise.all(wanted.map((file) => file.stat()))).flatMap((info) => info ?? []);
}

async function atPlaces(entry: MetricsEntry): Promise<FileInfo[]> {
  const { source, places } = entry.settings;
  if (source === 'files' && places.length === 0) throw failed('no file or folder is listed');
  const found = [];
  for (const { name, mask, deep } of source === 'files' ? places : placesInRows(entry)) {
    found.push(await filesAt(resolveFile(name, entry.options), mask, deep));
  }
  return found.flat();
}

function placesInRows({ settings, result }: MetricsEntry) {
  return Array.from({ length: countRows(result.rows) }, (_, index) => {
    const read = (field: string) => (field && fieldAsText(rowAt(result.rows, index), field)) ?? '';
    const deep = read(settings.deepField).toUpperCase() === 'Y';
    return { name: read(settings.nameField), mask: read(settings.maskField), deep };
  });
}
