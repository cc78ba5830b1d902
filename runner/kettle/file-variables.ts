import path from 'node:path';
import type { VariableValues } from './variables.js';

/** Kettle's URL of a file's folder. Unlike a true URL it is not percent-encoded. */
function folderUrl(file: string): string {
  const folder = path.dirname(path.resolve(file)).replaceAll(path.sep, '/');
  return `file://${folder.startsWith('/') ? '' : '/'}${folder}`;
}

/** The `Internal.*` variables that describe a job or transformation. */
export function fileVariables(
  kind: 'Job' | 'Transformation',
  { file, name, directory }: { file: string; name: string; directory: string },
): VariableValues {
  return {
    [`Internal.${kind}.Name`]: name,
    [`Internal.${kind}.Filename.Name`]: path.basename(file),
    [`Internal.${kind}.Filename.Directory`]: folderUrl(file),
    [`Internal.${kind}.Repository.Directory`]: directory,
    'Internal.Entry.Current.Directory': folderUrl(file),
  };
}
