import { failed } from '../../errors.js';
import { LIMITS } from '../../limits.js';

/** A stretch of a file's bytes, stored as the object `file/DIGEST`. */
export interface Part {
  digest: string;
  size: number;
}

export type Carried =
  | { kind: 'file'; parts: Part[]; mode: number; modified: number }
  | { kind: 'link'; target: string }
  | { kind: 'folder' }
  | { kind: 'deleted' };

/** How the run root differs from the source, as pairs of a path and its state. */
export type Manifest = [path: string, state: Carried][];

export interface Change {
  path: string;
  /** What the manifest held when the pod began. */
  before?: Carried;
  after: Carried;
}

/** Applies one pod's changes. Appends merge; other changes to one path by two pods fail. */
export function mergeChanges(manifest: Manifest, changes: Change[]): Manifest {
  const states = new Map(manifest);
  for (const change of changes) states.set(change.path, merge(states.get(change.path), change));
  for (const [path, state] of states) {
    if (state.kind !== 'deleted' && hasDeletedParent(path, states)) throw conflictAt(path);
  }
  const merged = [...states];
  checkCarryLimits(merged.length, sizeOf(merged));
  return merged;
}

export function sizeOf(manifest: Manifest): number {
  return manifest.reduce((sum, [, state]) => sum + bytesOf(state), 0);
}

export function bytesOf(state?: Carried): number {
  return state?.kind === 'file' ? state.parts.reduce((sum, part) => sum + part.size, 0) : 0;
}

export function checkCarryLimits(paths: number, bytes: number): void {
  if (paths <= LIMITS.carriedFiles && bytes <= LIMITS.carriedBytes) return;
  throw failed(
    `the run has written ${paths} files with ${bytes} bytes, and the limit for those that are ` +
      `carried between pods is ${LIMITS.carriedFiles} files and ${LIMITS.carriedBytes} bytes; ` +
      'set spec.workspace, or write to a volume or to S3',
  );
}

function merge(present: Carried | undefined, { path, before, after }: Change): Carried {
  if (isSame(present, before)) return after;
  if (before?.kind === 'file' && extendsFile(present, before) && extendsFile(after, before)) {
    return { ...after, parts: [...present.parts, ...after.parts.slice(before.parts.length)] };
  }
  // Two new files with the same bytes may be two appends, so only empty ones count as one.
  if (isSame(present, after) && bytesOf(after) === 0) return after;
  throw conflictAt(path);
}

type CarriedFile = Extract<Carried, { kind: 'file' }>;

function extendsFile(state: Carried | undefined, { parts }: CarriedFile): state is CarriedFile {
  return state?.kind === 'file' && parts.every((part, i) => part.digest === state.parts[i]?.digest);
}

function isSame(a?: Carried, b?: Carried): boolean {
  if (a?.kind === 'file') return extendsFile(b, a) && a.parts.length === b.parts.length;
  if (a?.kind === 'link') return b?.kind === 'link' && a.target === b.target;
  return a?.kind === b?.kind;
}

function hasDeletedParent(path: string, states: Map<string, Carried>): boolean {
  return states.get(path.slice(0, path.lastIndexOf('/')))?.kind === 'deleted';
}

function conflictAt(path: string): Error {
  return failed(
    `two pods changed ${path} at the same time, and not only by appending to a file that an ` +
      'earlier entry wrote; set spec.workspace, or give each its own file',
  );
}
