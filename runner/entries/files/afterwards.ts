import type { FileRef } from '../../files/file-ref.js';
import { moveFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import type { Entry } from '../../job/entry.js';
import { expanded, flag, group, integer } from '../../kettle/settings.js';
import { requireFolder } from './selection.js';

const DELETE = 1;
const MOVE = 2;

/** What becomes of the files that were packed or unpacked. */
export const afterwards = group({
  action: integer(['afterzip', 'afterunzip'], 0),
  folder: expanded('movetodirectory'),
  createsFolder: flag(['createMoveToDirectory', 'create_move_to_directory']),
});

export type Disposal = (file: FileRef) => Promise<void>;

/** Fails at once if the files could not be moved later. */
export async function prepareDisposal({
  settings,
  options,
}: Entry<{ afterwards: ReturnType<typeof afterwards.read> }>): Promise<Disposal> {
  const { action, createsFolder } = settings.afterwards;
  if (action === DELETE) return (file) => file.delete();
  if (action !== MOVE) return () => Promise.resolve();
  const folder = resolveFile(settings.afterwards.folder, options);
  await requireFolder(folder, createsFolder);
  return (file) => moveFile(file, folder.child(file.name));
}
