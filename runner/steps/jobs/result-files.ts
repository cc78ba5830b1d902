import path from 'node:path';
import type { Row } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import type { ResultFile } from '../../transformation/outcome.js';
import { createField } from '../../values/types.js';

export const FILE_TYPE_NAMES: Record<ResultFile['type'], string> = {
  GENERAL: 'General',
  LOG: 'Log',
  ERRORLINE: 'Error line',
  ERROR: 'Error',
  WARNING: 'Warning',
};

const TEXT_FIELDS = ['type', 'filename', 'path', 'parentorigin', 'origin', 'comment'];

export const RESULT_FILE_LAYOUT = new Layout([
  ...TEXT_FIELDS.map((name) => createField(name, 'String')),
  createField('timestamp', 'Date'),
]);

export function rowOfResultFile({
  type,
  url,
  parentOrigin,
  origin,
  comment,
  time,
}: ResultFile): Row {
  const name = path.posix.basename(url);
  return [FILE_TYPE_NAMES[type], name, url, parentOrigin, origin, comment || null, time];
}
