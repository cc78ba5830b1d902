import type { EntryDeclaration, EntryRegistry } from '../job/declaration.js';
import { controlEntries } from './control/index.js';
import { databaseEntries } from './database/index.js';
import { filesEntries } from './files/index.js';
import { scriptsEntries } from './scripts/index.js';
import { webEntries } from './web/index.js';

export const ENTRY_FAMILIES: Record<string, EntryRegistry> = {
  control: controlEntries,
  database: databaseEntries,
  files: filesEntries,
  scripts: scriptsEntries,
  web: webEntries,
};

const loaders = new Map(
  Object.values(ENTRY_FAMILIES)
    .flatMap((family) => Object.entries(family))
    .map(([id, load]) => [id.toLowerCase(), load]),
);

export async function findEntry(id: string): Promise<EntryDeclaration | undefined> {
  return (await loaders.get(id.toLowerCase())?.())?.default;
}
