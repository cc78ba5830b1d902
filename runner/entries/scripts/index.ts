import type { EntryRegistry } from '../../job/declaration.js';

export const scriptsEntries: EntryRegistry = {
  EVAL: () => import('./eval.js'),
};
