import type { Readable } from 'node:stream';

export interface FileInfo {
  kind: 'file' | 'folder';
  size: number;
  /** Milliseconds since 1970. */
  modified: number;
}

export interface FolderEntry extends FileInfo {
  file: FileRef;
}

/** From `start` up to but not including `end`. */
export interface ByteRange {
  start?: number;
  end?: number;
}

export interface WriteOptions {
  /** Add to the file in place, creating it if need be. */
  append?: boolean;
  /** Without it, a missing folder is an error. */
  createFolder?: boolean;
}

/** A file being written. Unless it appends, nobody sees it before `commit`. Calls must not overlap. */
export interface FileWriter {
  /** The caller may use the bytes again once this resolves. */
  write(bytes: Uint8Array): Promise<void>;
  /** Frees the handle and buffers of a file that is complete but must wait for `commit`. */
  close(): Promise<void>;
  /** Closes the file and gives it its final name. */
  commit(): Promise<void>;
  /** Undoes what can be undone. It does nothing after `commit`. */
  discard(): Promise<void>;
}

/** The name of a file or folder, local or in S3, which need not exist. See `resolveFile`. */
export interface FileRef {
  /** `file:///a/b` or `s3://bucket/b`, as Kettle writes it: not percent-encoded. */
  readonly url: string;
  /** For messages and fields: the local path, or else the URL. */
  readonly path: string;
  /** Absolute. Absent for a file in S3. */
  readonly localPath?: string;
  /** The last part of the path. */
  readonly name: string;
  parent(): FileRef;
  /** The relative path may have several parts, with `/` between them. */
  child(relativePath: string): FileRef;

  /** Undefined if there is no such file or folder. */
  stat(): Promise<FileInfo | undefined>;
  /** A folder's own files and folders, by name. Files that wait for `commit` are left out. */
  list(): Promise<FolderEntry[]>;
  read(range?: ByteRange): Promise<Readable>;
  write(options?: WriteOptions): Promise<FileWriter>;
  /** Makes missing parents too. The folder may exist already. */
  makeFolder(): Promise<void>;
  /** A missing file is no error. A folder must be empty, unless `recursive` is set. */
  delete(options?: { recursive?: boolean }): Promise<void>;
}

export function byName(a: FolderEntry, b: FolderEntry): number {
  return a.file.name < b.file.name ? -1 : Number(a.file.name > b.file.name);
}
