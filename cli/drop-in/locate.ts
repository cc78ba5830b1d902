import fs from 'node:fs';
import path from 'node:path';
import { cannotLoad } from '../../runner/errors.js';
import { resolveFile } from '../../runner/files/resolve.js';
import { kettleFolder } from '../../runner/kettle/environment.js';
import { readXmlFile } from '../../runner/kettle/parse-xml.js';
import { usage, type KettleFlags } from './kettle-flags.js';

export interface Located {
  file: string;
  repositoryRoot?: string;
}

/** The file that the flags name: by `-file`, or by `-dir` and name in the folder of `-rep`. */
export async function locateFile(flags: KettleFlags, kind: 'job' | 'trans'): Promise<Located> {
  const { file, dir = '/', rep = process.env.KETTLE_REPOSITORY, [kind]: name } = flags.values;
  if (!rep || flags.switches.has('norep') || (file && !name)) {
    if (!file) usage(`give -file, or -rep with -dir and -${kind}`);
    return { file: localPath(file, flags.values.initialDir) };
  }
  if (!name) usage(`-rep needs -${kind}`);
  const repositoryRoot = await repositoryFolder(rep);
  const extension = kind === 'job' ? '.kjb' : '.ktr';
  return { file: path.join(repositoryRoot, dir, name + extension), repositoryRoot };
}

function localPath(name: string, folder = '.'): string {
  const isUrl = /^\w{2,}:/.test(name);
  const { localPath } = resolveFile(isUrl ? name : path.resolve(folder, name), {});
  if (localPath === undefined) throw cannotLoad('it is not a local file', { file: name });
  return localPath;
}

/** A file repository in repositories.xml, or else a folder. */
async function repositoryFolder(name: string): Promise<string> {
  const list = path.join(kettleFolder(), 'repositories.xml');
  const known = fs.existsSync(list)
    ? (await readXmlFile(list, 'repositories')).all('repository')
    : [];
  const base = known.find((one) => one.text('name') === name)?.text('base_directory');
  const folder = localPath(base || name);
  if (fs.existsSync(folder)) return folder;
  throw cannotLoad(
    `the repository "${name}" is neither a folder nor a file repository in ${list}; ` +
      'unpack a database repository with `samovar import repository`',
  );
}
