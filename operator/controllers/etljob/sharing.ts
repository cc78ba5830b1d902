import type { EntryAssignment } from '../../../runner/job/assignment.js';
import type { EtlJobSpec } from '../../api/etljob-spec.js';
import { shortHash } from '../../api/names.js';
import { overridesFor } from './policy.js';

/** Entries that only set, test or log, and so take less time than a pod takes to start. */
const LIGHT_TYPES = new Set([
  ...['SPECIAL', 'JOB', 'ABORT', 'SET_VARIABLES', 'WRITE_TO_LOG', 'MSGBOX_INFO'],
  ...['SIMPLE_EVAL', 'EVAL', 'FILE_EXISTS', 'FILES_EXIST', 'FOLDER_IS_EMPTY'],
  ...['TABLE_EXISTS', 'COLUMNS_EXIST', 'CHECK_DB_CONNECTIONS'],
  ...['CREATE_FOLDER', 'CREATE_FILE', 'WRITE_TO_FILE', 'DELETE_FILE'],
  ...['ADD_RESULT_FILENAMES', 'DELETE_RESULT_FILENAMES'],
]);

/** Attempts of one group take turns in one pod, for as long as one follows another. */
export interface PodGroup {
  key: string;
  /** For the pod's name. */
  title: string;
}

/** Without an assignment, it is that of the preparation. */
export function podGroupOf(spec: EtlJobSpec, assignment?: EntryAssignment): PodGroup | undefined {
  const { image, resources } = overridesFor(spec, assignment);
  const title = image ? undefined : groupTitle(spec, assignment);
  if (title === undefined) return undefined;
  return { title, key: shortHash(JSON.stringify([title, resources]), 8) };
}

function groupTitle(spec: EtlJobSpec, assignment?: EntryAssignment): string | undefined {
  const { placement, file, entries = [] } = spec;
  // A transformation alone needs no second pod.
  if (placement?.entries === 'SinglePod' || /\.ktr$/i.test(file)) return 'run';
  if (!assignment) return undefined;
  const outermost = [...assignment.callers, assignment].find(({ entry }) =>
    entries.some(({ name, singlePod }) => singlePod && name === entry),
  );
  if (outermost) return outermost.entry;
  const isLight = placement?.entries === 'ShareLight' && LIGHT_TYPES.has(assignment.type);
  return isLight ? 'light entries' : undefined;
}
