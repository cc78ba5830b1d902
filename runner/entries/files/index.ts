import type { EntryRegistry } from '../../job/declaration.js';

export const filesEntries: EntryRegistry = {
  WRITE_TO_FILE: () => import('./write-to-file.js'),
};
