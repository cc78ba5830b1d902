import type { Database } from '../../../databases/database.js';
import { toJavaRow } from '../../../scripting/java/cells.js';
import { text, type Helper, type Helpers } from '../../../scripting/rhino/helpers/helper.js';
import type { Outline } from '../../../scripting/rhino/outline.js';
import type { Realm } from '../../../scripting/rhino/realm.js';
import type { Step } from '../../../transformation/step.js';
import { connectStep } from '../../database/common/transactions.js';

/** The helpers that give promises. Calls to them are awaited, so that other steps go on. */
const WAITING_HELPERS = [
  ...['fireToDB', 'execProcess', 'resolveIP', 'loadFileContent', 'appendToFile', 'touch'],
  ...['fileExists', 'isFile', 'isFolder', 'getFileSize', 'getLastModifiedTime', 'createFolder'],
  ...['getShortFilename', 'getFileExtension', 'getParentFoldername'],
  ...['copyFile', 'moveFile', 'deleteFile'],
];

export function waitingHelpersIn({ used, assigned }: Outline): string[] {
  return WAITING_HELPERS.filter((name) => used.has(name) && !assigned.has(name));
}

export async function loadWaitingHelpers(step: Step, realm: Realm): Promise<Helpers> {
  const { outsideHelpers } = await import('../../../scripting/rhino/helpers/outside.js');
  return { ...outsideHelpers(realm.host, step.run.signal), fireToDB: queryHelper(step, realm) };
}

/** Each connection is opened once, and stays open until the run ends. */
function queryHelper(step: Step, { bridge }: Realm): Helper {
  const databases = new Map<string, Database>();
  return async (given, sql) => {
    const name = text(given);
    const database = databases.get(name) ?? (await connectStep(step, name));
    databases.set(name, database);
    const batch = await database.query(text(sql));
    return bridge.wrap(batch.rows().map((row) => toJavaRow(row, batch.layout)));
  };
}
