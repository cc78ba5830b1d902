import type { EntryRegistry } from '../../job/declaration.js';

export const filesEntries: EntryRegistry = {};
