import type { EntryRegistry } from '../../job/declaration.js';

export const webEntries: EntryRegistry = {};
