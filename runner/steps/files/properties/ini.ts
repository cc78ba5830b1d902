export type Sections = Map<string, Map<string, string | null>>;

/** The name that Kettle's INI library gives to what stands before the first section. */
const GLOBAL_SECTION = '?';

/** An INI file as Windows reads one: no escapes, quotes kept, and comments only on their own lines. */
export function parseIni(text: string): Sections {
  const sections: Sections = new Map();
  let name = GLOBAL_SECTION;
  for (const line of text.split(/\r\n|\r|\n/).map((one) => one.trim())) {
    if (line === '' || /^[;#]/.test(line)) continue;
    const heading = /^\[(.*)\]$/.exec(line);
    if (heading) name = heading[1].trim();
    const section = sections.get(name) ?? new Map<string, string | null>();
    sections.set(name, section);
    if (heading) continue;
    const at = line.search(/[=:]/);
    if (at < 0) section.set(line, null);
    else section.set(line.slice(0, at).trim(), line.slice(at + 1).trim());
  }
  return sections;
}

/** A value with its references, `${key}` and `${section/key}`, filled in where they are known. */
export function fetchIniValue(sections: Sections, section: string, key: string): string | null {
  const fetch = (from: string, name: string, path: string[]): string | undefined => {
    const id = `${from}/${name}`;
    if (path.includes(id)) return undefined;
    return sections
      .get(from)
      ?.get(name)
      ?.replace(
        /\$\{(?:([^}]*)\/)?([^}/]+)\}/g,
        (written, other: string | undefined, inner: string) =>
          fetch(other ?? from, inner, [...path, id]) ?? written,
      );
  };
  return fetch(section, key, []) ?? null;
}
