import { runScript } from '../../databases/scripts.js';
import { failed } from '../../errors.js';
import { readWholeFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { expanded, parsed, text } from '../../kettle/settings.js';
import type { RunOptions } from '../../options.js';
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

async function readScript(name: string, options: RunOptions): Promise<string> {
  if (name === '') throw failed('it names no SQL file');
  const bytes = await readWholeFile(resolveFile(name, options));
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}
