import { messageOf } from '../../../runner/errors.js';
import { mergeChanges, sizeOf } from '../../../runner/pod/carry/manifest.js';
import { RUN_ROOT } from '../../../runner/pod/layout.js';
import type { RunFailure } from '../../api/etljob-status.js';
import type { ActiveRun } from './active-run.js';
import { checkChanges, clip, LARGEST_OBJECT, readManifest } from './report.js';

const EXAMPLES = 5;

/** Merges what an attempt's pods changed into the run's list of files, or says why it cannot. */
export async function acceptFileChanges(
  { record, store: { objects }, pass }: ActiveRun,
  attempt: string,
  lists: string[],
): Promise<RunFailure | undefined> {
  if (lists.length === 0) return undefined;
  const earlier = record.carriedFiles;
  let manifest = earlier ? await readManifest(objects, earlier) : [];
  for (const name of lists) {
    const list = await objects.get(name, LARGEST_OBJECT);
    try {
      manifest = mergeChanges(manifest, checkChanges(list));
    } catch (error) {
      return { reason: 'FilesNotCarried', cause: clip(messageOf(error)) };
    }
  }
  record.carriedFiles = `manifest/${attempt}`;
  await objects.putJson(record.carriedFiles, manifest);

  const files = manifest.filter(([, state]) => state.kind === 'file');
  const examples = files.slice(0, EXAMPLES).map(([path]) => clip(`${RUN_ROOT}/${path}`, 256));
  const summary = { count: files.length, bytes: sizeOf(files), examples };
  pass.status.files = files.length > 0 ? summary : undefined;
  return undefined;
}
