import type { StepRegistry } from '../../transformation/declaration.js';

export const filesSteps: StepRegistry = {
  ChangeFileEncoding: () => import('./change-file-encoding.js'),
  FileExists: () => import('./file-exists.js'),
  FileLocked: () => import('./file-locked.js'),
  GetFileNames: () => import('./get-file-names.js'),
  GetFilesRowsCount: () => import('./get-files-rows-count.js'),
  GetSubFolders: () => import('./get-sub-folders.js'),
  LoadFileInput: () => import('./load-file-input.js'),
  ProcessFiles: () => import('./process-files.js'),
  PropertyInput: () => import('./property-input.js'),
  PropertyOutput: () => import('./property-output.js'),
  ZipFile: () => import('./zip-file.js'),
};
