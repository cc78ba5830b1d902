import { readScript, runScript } from '../../databases/scripts.js';
import { expanded, parsed, text } from '../../kettle/settings.js';
import { defineDatabaseEntry } from './define.js';

/** This entry writes its flags as T and F. */
const isTrue = (tag: string) => parsed(tag, (value) => value.toUpperCase() === 'T');

export default defineDatabaseEntry({
  ids: ['SQL'],
  summary: 'Runs a script, typed in or from a file. Each statement commits by itself.',
  limits: ['A script file is read as UTF-8.'],
  settings: {
    sql: text('sql'),
    expands: isTrue('useVariableSubstitution'),
    readsFile: isTrue('sqlfromfile'),
    file: expanded('sqlfilename'),
    whole: isTrue('sendOneStatement'),
  },
  writes: true,
  async run({ settings, variables, options }, database) {
    const { sql, expands, readsFile, file, whole } = settings;
    const script = readsFile ? await readScript(file, options) : sql;
    await runScript(database, expands ? variables.expand(script) : script, { whole });
    return true;
  },
});
