const MiB = 1024 * 1024;

/** Stated limits, well above real use. Input past one is refused; docs/limits.md lists them. */
export const LIMITS = {
  fileBytes: 64 * MiB,
  xmlDepth: 100,
  steps: 2000,
  entries: 2000,
  openBranches: 500,
  /** An archive may expand to this size, or to `unzipRatio` times its own if that is more. */
  unzippedBytes: 1024 * MiB,
  unzipRatio: 200,
  zipEntries: 1_000_000,
  copiesOfStep: 256,
  nesting: 50,
  formulaDepth: 200,
  formulaTokens: 5000,
  expandedTextLength: 16 * MiB,
  /** That a job holds over its environment, and the length of all their names and values. */
  variables: 10_000,
  variablesLength: 16 * MiB,
  resultRows: 1_000_000,
  sentRowBytes: 512 * MiB,
  distinctKeys: 16_000_000,
  textLineBytes: 64 * MiB,
  wholeFileBytes: 256 * MiB,
  /** Of JSON and XML data. */
  documentDepth: 1000,
  workbookPartBytes: 1024 * MiB,
  sourceBytes: 256 * MiB,
  carriedBytes: 256 * MiB,
  carriedFiles: 10_000,
  backfillTicks: 10_000,
  crontabBytes: MiB,
} as const;
