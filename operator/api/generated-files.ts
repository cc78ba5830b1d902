import fs from 'node:fs';
import { stringify } from 'yaml';
import { REPOSITORY_KINDS } from '../controllers/etlrepository/index.js';
import { SCHEDULE_KINDS } from '../controllers/etlschedule/index.js';
import { customResourceDefinition } from './crd.js';
import { ETL_JOB } from './etljob.js';
import type { Kind } from './kind.js';
import { referenceTable } from './reference.js';

const KINDS: Kind[] = [ETL_JOB, ...SCHEDULE_KINDS, ...REPOSITORY_KINDS];

/** What each file that derives from a kind should hold, by its path in the repository. */
export function generatedFiles(): Map<string, string> {
  const files = new Map<string, string>();
  for (const kind of KINDS) {
    const crd = stringify(customResourceDefinition(kind), {
      aliasDuplicateObjects: false,
      version: '1.1',
    });
    const notice = '# Made from operator/api by `npm run generate:api`.\n';
    files.set(`charts/samovar/crds/${kind.plural}.yaml`, notice + crd);
    const page = `docs/${kind.kind.toLowerCase()}.md`;
    files.set(page, withTables(fs.readFileSync(page, 'utf8'), kind));
  }
  return files;
}

export function writeGeneratedFiles(): void {
  for (const [file, content] of generatedFiles()) fs.writeFileSync(file, content);
}

/** A page marks the places with `<!-- spec -->` and `<!-- status -->`, each ended by `<!-- end -->`. */
function withTables(page: string, kind: Kind): string {
  return page.replace(
    /<!-- (spec|status) -->[^]*?<!-- end -->/g,
    (_, part: 'spec' | 'status') =>
      `<!-- ${part} -->\n<!-- prettier-ignore -->\n${referenceTable(kind[part])}\n\n<!-- end -->`,
  );
}
