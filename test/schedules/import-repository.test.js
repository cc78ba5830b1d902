import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { unpackExport } from '../../dist/cli/import/repository.js';
import { grid, kjb, ktr } from '../support/kettle-xml.js';
import { folderWith, runPath, samovar } from '../support/run.js';

const exported = (transformations, jobs = []) =>
  `<repository>\n<transformations>\n${transformations.join('')}</transformations>\n<jobs>\n${jobs.join('')}</jobs>\n</repository>\n`;

const transformation = (directory, name, rest) =>
  ktr({ info: { name, directory }, steps: [grid('Rows', ['id'], [['é']])], ...rest });

function call(name, directory, transname) {
  return { name, type: 'TRANS', specification_method: 'rep_name', directory, transname };
}

test('an export in its own encoding unpacks into a tree that runs', async () => {
  const calls = [
    call('Far', '/chargé', 'by day'),
    call('Near', '${Internal.Entry.Current.Directory}', 'a/b'),
  ];
  const content = exported(
    [transformation('/chargé', 'by day'), transformation('/nightly', 'a/b')],
    [kjb(calls, undefined, { name: 'main', directory: '/nightly' })],
  );
  const bytes = Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>\r\n${content}`, 'latin1');
  const cwd = folderWith({ 'export.xml': bytes });
  const { output } = await samovar(['import', 'repository', 'export.xml', '--out', 'etl'], { cwd });
  assert.match(output, /Wrote 1 .kjb and 2 .ktr files to etl/);
  const outcome = await runPath(path.join(cwd, 'etl/nightly/main.kjb'));
  assert.equal(outcome.failure, undefined);
  assert.equal(outcome.transformations.length, 2);
});

test('whatever its name, an object is unchanged and stays inside the folder', () => {
  const name = fc.string({
    unit: fc.constantFrom('..', '/', '\\', 'a', ' ', '<', '日', '😀'),
    minLength: 1,
  });
  const check = (directory, own) => {
    const xml = transformation(directory, own);
    const [[file, content]] = unpackExport(exported([xml])).files;
    assert.ok(path.join('/out', file).startsWith('/out/'), file);
    assert.equal(content, `<?xml version="1.0" encoding="UTF-8"?>\n${xml}`);
  };
  fc.assert(fc.property(name, name, check), { seed: 8, numRuns: 100 });
});

test('it tells of passwords, and of calls that an export has broken', () => {
  const connection = [
    { name: 'dw', password: 'Encrypted 2be98' },
    { name: 'safe', password: '${P}' },
  ];
  const byId = { name: 'Load', type: 'TRANS', specification_method: 'rep_ref', trans_object_id: 7 };
  const { notes } = unpackExport(
    exported([transformation('/', 'a', { connection })], [kjb([byId])]),
  );
  assert.equal(notes.length, 2);
  assert.match(
    notes.join('\n'),
    /^a.ktr: the connection "dw" .*\ntest.kjb: "Load" calls by object id/,
  );
});

test('what is no whole export is refused with its cause', () => {
  const one = transformation('/', 'a');
  assert.throws(() => unpackExport(one), /the root element is <transformation>/);
  assert.throws(() => unpackExport(exported([one]).slice(0, -30)), /not well-formed XML/);
  assert.throws(() => unpackExport(exported([])), /no job and no transformation/);
  assert.throws(
    () => unpackExport(exported([one, transformation('/', 'A')])),
    /A.ktr has the name of .* line 3/,
  );
  assert.throws(() => unpackExport(`<!DOCTYPE repository>${exported([one])}`), /DOCTYPE/);
});
