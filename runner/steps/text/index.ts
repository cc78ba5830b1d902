import type { StepRegistry } from '../../transformation/declaration.js';

export const textSteps: StepRegistry = {
  CsvInput: () => import('./csv-input.js'),
  FixedInput: () => import('./fixed-input.js'),
  OldTextFileInput: () => import('./old-text-file-input.js'),
  ParallelGzipCsvInput: () => import('./parallel-gzip-csv-input.js'),
  S3FileOutputPlugin: () => import('./s3-file-output.js'),
  TextFileInput: () => import('./text-file-input.js'),
  TextFileOutput: () => import('./text-file-output.js'),
  TextFileOutputLegacy: () => import('./text-file-output.js'),
};
