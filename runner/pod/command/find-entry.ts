import type { Command } from '../../../proto/generated/samovar/v1/control_pb.js';
import { findEntry } from '../../entries/registry.js';
import type { FindEntry } from '../../job/declaration.js';

/** Finds entries by type, except those that have a command under their name. */
export function findEntryOrCommand(
  commands: Record<string, Omit<Command, '$typeName'>>,
): FindEntry {
  return async (type, name = '') => {
    if (!Object.hasOwn(commands, name)) return findEntry(type);
    return (await import('./declaration.js')).commandEntry(commands[name]);
  };
}
