import type { EntryRegistry } from '../../job/declaration.js';

export const filesEntries: EntryRegistry = {
  ADD_RESULT_FILENAMES: () => import('./add-result-filenames.js'),
  CHECK_FILES_LOCKED: () => import('./check-files-locked.js'),
  COPY_FILES: () => import('./copy-files.js'),
  COPY_MOVE_RESULT_FILENAMES: () => import('./process-result-filenames.js'),
  CREATE_FILE: () => import('./create-file.js'),
  CREATE_FOLDER: () => import('./create-folder.js'),
  DELETE_FILE: () => import('./delete-file.js'),
  DELETE_FILES: () => import('./delete-files.js'),
  DELETE_FOLDERS: () => import('./delete-folders.js'),
  DELETE_RESULT_FILENAMES: () => import('./delete-result-filenames.js'),
  EVAL_FILES_METRICS: () => import('./eval-files-metrics.js'),
  FILE_EXISTS: () => import('./file-exists.js'),
  FILES_EXIST: () => import('./files-exist.js'),
  FOLDER_IS_EMPTY: () => import('./folder-is-empty.js'),
  MOVE_FILES: () => import('./move-files.js'),
  UNZIP: () => import('./unzip.js'),
  WAIT_FOR_FILE: () => import('./wait-for-file.js'),
  WRITE_TO_FILE: () => import('./write-to-file.js'),
  ZIP_FILE: () => import('./zip-file.js'),
};
