import fs from 'node:fs';
import path from 'node:path';

export const HERE = '${Internal.Entry.Current.Directory}';

/** A step's `fields`. A field is `'name:Type:mask'`, or that and further tags as a pair. */
export function fieldTags(...fields) {
  const field = fields.map((one) => {
    const [short, tags] = [one].flat();
    const [name, type = 'String', format] = short.split(':');
    return { name, type, format, ...tags };
  });
  return { field };
}

/** What a run left in a folder below its own, as `{name: content}`. */
export function filesLeft({ folder }, below = 'out', encoding = 'utf8') {
  const inner = path.join(folder, below);
  const names = fs.existsSync(inner) ? fs.readdirSync(inner) : [];
  return Object.fromEntries(
    names.map((name) => [name, fs.readFileSync(path.join(inner, name), encoding)]),
  );
}
