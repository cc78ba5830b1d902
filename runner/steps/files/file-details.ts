import fs from 'node:fs/promises';
import type { FileInfo, FileRef } from '../../files/file-ref.js';
import { derived, expanded, group, type Setting, type TagPath } from '../../kettle/settings.js';
import { createDefaultField } from '../../values/defaults.js';
import type { Field, Value, ValueType } from '../../values/types.js';

/** What Kettle's file steps can tell of a file. */
export function detailsOf(file: FileRef, info: FileInfo | undefined) {
  const dot = file.name.lastIndexOf('.');
  return {
    shortName: file.name,
    extension: dot < 1 ? '' : file.name.slice(dot + 1),
    folder: file.parent().path,
    size: info?.kind === 'file' ? info.size : null,
    isHidden: file.localPath !== undefined && file.name.startsWith('.'),
    modified: info?.modified ?? null,
    uri: file.url,
    rootUri: /^file:\/\/\/([a-z]:\/)?|^s3:\/\/[^/]+\/?/i.exec(file.url)?.[0] ?? '',
  };
}

/** Whether the file may be read and written. S3 tells that only by refusing. */
export function permissionsOf({ localPath }: FileRef): Promise<boolean[]> {
  const allows = async (mode: number) =>
    !localPath ||
    (await fs.access(localPath, mode).then(
      () => true,
      () => false,
    ));
  return Promise.all([fs.constants.R_OK, fs.constants.W_OK].map(allows));
}

type Detail = keyof ReturnType<typeof detailsOf>;

/** In the order in which Kettle adds them. */
const DETAILS: readonly { detail: Detail; tag: string; type: ValueType; length?: number }[] = [
  { detail: 'shortName', tag: 'shortFileFieldName', type: 'String', length: 100 },
  { detail: 'extension', tag: 'extensionFieldName', type: 'String', length: 100 },
  { detail: 'folder', tag: 'pathFieldName', type: 'String', length: 100 },
  { detail: 'size', tag: 'sizeFieldName', type: 'Integer', length: 9 },
  { detail: 'isHidden', tag: 'hiddenFieldName', type: 'Boolean' },
  { detail: 'modified', tag: 'lastModificationTimeFieldName', type: 'Date' },
  { detail: 'uri', tag: 'uriNameFieldName', type: 'String', length: 100 },
  { detail: 'rootUri', tag: 'rootUriNameFieldName', type: 'String', length: 100 },
];

export interface FileDetails {
  fields(origin: string): Field[];
  /** One value for each of `fields`. */
  values(file: FileRef, info: FileInfo | undefined): Value[];
}

/** The "Additional output fields" tab. Give the tags that differ, and `[]` for one that it lacks. */
export function fileDetailsSetting(
  own: Partial<Record<Detail, TagPath>> = {},
  sizeType: 'Integer' | 'String' = 'Integer',
): Setting<FileDetails> {
  const tags = DETAILS.map(({ detail, tag }) => [detail, expanded(own[detail] ?? tag)] as const);
  return derived(group(Object.fromEntries(tags)), (names) => {
    const wanted = DETAILS.filter(({ detail }) => names[detail].trim() !== '');
    return {
      fields: (origin) =>
        wanted.map(({ detail, type, length }) =>
          addedField(names[detail], detail === 'size' ? sizeType : type, origin, length),
        ),
      values(file, info) {
        const details = detailsOf(file, info);
        const size = sizeType === 'String' ? (details.size?.toString() ?? null) : details.size;
        return wanted.map(({ detail }) => (detail === 'size' ? size : details[detail]));
      },
    };
  });
}

/** A field that a step adds of its own, such as a file name or row number, with Kettle's formats. */
export function addedField(name: string, type: ValueType, origin: string, length?: number): Field {
  const size =
    type === 'Integer' ? { length: length ?? 10, precision: 0 } : { length: length ?? -1 };
  return createDefaultField(name, type, { ...size, origin });
}
