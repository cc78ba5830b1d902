import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { text } from '../../kettle/settings.js';
import type { HostObjects } from '../../scripting/rhino/check-methods.js';
import { checkScripts } from '../../scripting/rhino/check.js';
import { parseScript } from '../../scripting/rhino/parse.js';
import { evaluateScript } from '../../scripting/rhino/program.js';
import { Realm } from '../../scripting/rhino/realm.js';
import { JavaEntry, JavaJob } from './java-job.js';
import { JavaResult, JavaResultFile } from './java-result.js';

const ENTRY_OBJECTS: HostObjects = {
  names: ['_entry_', 'parent_job', 'job', 'previous_result'],
  types: [JavaEntry, JavaJob, JavaResult, JavaResultFile],
};

export default defineEntry({
  ids: ['EVAL'],
  summary: 'Runs JavaScript, and is true if the value of its last statement is.',
  limits: ['Java classes are those listed in the page on scripts. E4X only reads XML.'],
  departures: ['`job` is another name for `parent_job`.'],
  settings: { script: text('script') },
  writes: true,
  flow: () => ({ keepsErrors: true }),
  validate({ settings, name, variables, options }) {
    checkScripts([{ name, text: settings.script }], { variables, options }, ENTRY_OBJECTS);
  },
  run(entry) {
    const { name, settings, options, variables, log } = entry;
    const realm = new Realm({
      ...{ options, variables, log },
      publish: (change) => entry.setVariable(change.name, change.value, change.scope),
    });
    const result = new JavaResult(entry.result);
    defineGlobals(realm, entry, result);
    const verdict = evaluateScript(realm, parseScript({ name, text: settings.script }));
    result.saveRows();
    entry.result.errors = 0;
    return Boolean(verdict);
  },
});

function defineGlobals(realm: Realm, entry: Entry, result: JavaResult): void {
  const { bridge } = realm;
  const { errors, counts, exitStatus, entryNumber } = entry.result;
  const lines = ['input', 'output', 'updated', 'rejected', 'read', 'written'] as const;
  const job = bridge.wrap(new JavaJob(entry));
  realm.define({
    ...Object.fromEntries(lines.map((kind) => [`lines_${kind}`, counts[kind] ?? 0])),
    errors,
    files_retrieved: counts.filesRetrieved ?? 0,
    exit_status: exitStatus,
    nr: entryNumber,
    is_windows: process.platform === 'win32',
    _entry_: bridge.wrap(new JavaEntry(entry)),
    parent_job: job,
    job,
    previous_result: bridge.wrap(result),
  });
  // Most scripts never look at the rows, of which there may be many.
  let rows: unknown;
  Object.defineProperty(realm.global, 'rows', {
    get: () => (rows ??= bridge.wrap(result.getRows().toArray())),
    set: (value: unknown) => (rows = value),
  });
}
