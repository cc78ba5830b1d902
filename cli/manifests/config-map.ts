import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { shortHash } from '../../operator/api/names.js';
import { localPathOf, type RunSurvey } from '../../runner/check/run-survey.js';
import { textsOf } from '../../runner/check/survey.js';
import { outputsOf } from '../../runner/check/traps/outputs.js';
import { SamovarError } from '../../runner/errors.js';
import type { RunOptions } from '../../runner/options.js';

const LARGEST_CONFIG_MAP = 1024 * 1024;

/** The name itself if it is a legal key. */
export function keyFor(name: string): string {
  if (/^\w[-.\w]{0,200}$/.test(name)) return name;
  return `${shortHash(name, 8)}-${name.replace(/[^-.\w]+/g, '_').slice(-60)}`;
}

/** A ConfigMap of the run's Kettle files and of the inputs that they name, and the source for it. */
export function packConfigMap(name: string, run: RunSurvey, root: string, options: RunOptions) {
  const files = new Set([
    ...run.surveys.map(({ file }) => file),
    ...namedInputs(run, root, options),
  ]);
  const bytes = [...files].reduce((sum, file) => sum + fs.statSync(file).size, 0);
  if (bytes > LARGEST_CONFIG_MAP) {
    const cause = `its ${files.size} files take ${bytes} bytes, and a ConfigMap holds ${LARGEST_CONFIG_MAP}`;
    throw new SamovarError('Usage', `${cause}; use --git or --repository`);
  }
  const content: Partial<Record<'data' | 'binaryData', Record<string, string>>> = {};
  const items = [...files].map((file) => {
    const relative = path.relative(root, file).replaceAll(path.sep, '/');
    const key = keyFor(relative);
    const data = fs.readFileSync(file);
    const isPlain = isUtf8(data) && !/[^\P{C}\t\r\n]|[\p{Zl}\p{Zp}]/u.test(data.toString());
    (content[isPlain ? 'data' : 'binaryData'] ??= {})[key] = data.toString(
      isPlain ? 'utf8' : 'base64',
    );
    return { key, path: relative };
  });
  const needsItems = items.some((item) => item.key !== item.path);
  return { content, source: { configMap: { name, ...(needsItems && { items }) } } };
}

/** Files under the root that a setting names, and those in a folder below it that one names. */
function namedInputs({ surveys }: RunSurvey, root: string, options: RunOptions): string[] {
  return surveys.flatMap((survey) =>
    survey.parts
      .filter((part) => outputsOf(part).length === 0)
      .flatMap(({ element }) => textsOf(element))
      .filter(({ tag, content }) => /file|folder|dir/i.test(tag) || /[./\\]/.test(content))
      .flatMap(({ content }) => localPathOf(content, survey, options) ?? [])
      .filter((file) => file.startsWith(root + path.sep) && fs.existsSync(file))
      .flatMap(filesAt),
  );
}

function filesAt(place: string): string[] {
  if (fs.statSync(place).isFile()) return [place];
  const entries = fs.readdirSync(place, { withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && !entry.name.startsWith('.'));
  return files.map(({ name }) => path.join(place, name));
}
