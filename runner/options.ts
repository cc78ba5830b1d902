export const PLACEMENTS = ['auto', 'per-step', 'single'] as const;
export type Placement = (typeof PLACEMENTS)[number];

export interface Guard {
  step: string;
  /** The run fails if the step writes fewer rows. */
  minRows?: number;
  /** The run fails if the step would delete a greater share of its table, from 0 to 1. */
  maxDeleteShare?: number;
}

/** What the user chose for a whole run. Plain data: every entry and fragment gets the same. */
export interface RunOptions {
  placement?: Placement;
  /** A transformation's writes to one database commit together or not at all. */
  atomic?: boolean;
  /** What a truncating output does when it gets no rows; Kettle empties the table. */
  onEmpty?: 'fail' | 'skip';
  guards?: Guard[];
  /** Fail where Kettle would give wrong rows in silence. */
  strict?: boolean;
  /** Database URLs that replace connections of these names. */
  connections?: Record<string, string>;
  /** Refuse any connection that `connections` or JNDI did not supply. */
  strictConnections?: boolean;
  /** Path prefixes, such as `C:\etl`, and the folder or bucket that each stands for. */
  pathMappings?: Record<string, string>;
  /** The folder that stands for the root of a Kettle repository. */
  repositoryRoot?: string;
  /** The instant, in milliseconds since 1970, that steps and scripts see as now. */
  pinnedClock?: number;
  /** Refuse files whose SQL reads the database's clock. */
  strictClock?: boolean;
}

export function currentTime(options: RunOptions): number {
  return options.pinnedClock ?? Date.now();
}
