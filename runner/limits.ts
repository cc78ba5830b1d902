const MiB = 1024 * 1024;

/** Stated limits, well above real use. Input past one is refused; docs/limits.md lists them. */
export const LIMITS = {
  fileBytes: 64 * MiB,
  xmlDepth: 100,
  steps: 2000,
  entries: 2000,
  openBranches: 500,
  copiesOfStep: 256,
  nesting: 50,
  expandedTextLength: 16 * MiB,
  resultRows: 1_000_000,
  sentRowBytes: 512 * MiB,
  distinctKeys: 16_000_000,
  textLineBytes: 64 * MiB,
  wholeFileBytes: 256 * MiB,
  sourceBytes: 256 * MiB,
  carriedBytes: 256 * MiB,
  carriedFiles: 10_000,
} as const;
