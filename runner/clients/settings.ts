import { decryptPassword } from '../kettle/passwords.js';
import { parsed, type Setting } from '../kettle/settings.js';

/** The file may hold it obscured, or name a variable that holds it obscured. */
export function password(path: string): Setting<string> {
  return parsed(path, (stored, variables) =>
    decryptPassword(variables.expand(decryptPassword(stored))),
  );
}
