/** Every code is stable, and docs/check.md lists each with its fix. */
export const FIXES = {
  'cannot-load': 'Mend the file, or save it again from Spoon.',
  unsupported: 'See docs/reference for what is built.',
  'bad-setting': 'Mend the setting; the run would fail on it.',
  'unknown-setting': 'Remove the tag, or check that the step does not need it.',
  'undefined-variable': 'Declare it as a parameter, or set it in kettle.properties.',
  'sql-substitution-off': 'Turn variable substitution on, if the text is meant to be replaced.',
  'unsorted-input': 'Sort the input on the same keys, with Sort rows or ORDER BY.',
  'mixed-layouts': 'Give all inputs the same fields in the same order, with Select values.',
  'starved-step': 'Enable the hop, or disable the hops that leave the step too.',
  'unguarded-truncate': 'Run with --on-empty fail or --min-rows, or abort on an empty stream.',
  'password-in-file': 'Use a variable, or replace the connection with --connection or a Secret.',
  'absolute-path': 'Build it from ${Internal.Entry.Current.Directory}, or use --map-path.',
  'missing-file': 'Mend the reference, or give --repository-root or --map-path.',
  'missing-connection': 'Define it in the file or in shared.xml, or give --connection.',
  'copies-need-all-rows': 'Use one copy, partition on the keys, or follow a sort by Sorted merge.',
  'variable-scope': 'Set it before its reader starts, in a scope that holds the reader.',
  'outside-program': "Add the program to the runner's image.",
  'bad-manifest': 'Mend the manifest; docs/etljob.md and docs/etlschedule.md list the fields.',
  'unfollowed-call': 'Check the called file by itself, or give the variable in spec.variables.',
  'vanishing-output': 'Write to S3 or to a volume of spec.podTemplate, or set spec.workspace.',
} as const;

export type FindingCode = keyof typeof FIXES;

/** What a trap says of a place. */
export interface Remark {
  code: FindingCode;
  /** The step or the job entry; null for the file as a whole. */
  step: string | null;
  line?: number;
  message: string;
}

export interface Finding extends Remark {
  /** An error makes its file not runnable. */
  severity: 'error' | 'warning';
  fix: string;
}

export function toFinding(remark: Remark): Finding {
  const isError = remark.code === 'cannot-load' || remark.code === 'unsupported';
  return { severity: isError ? 'error' : 'warning', ...remark, fix: FIXES[remark.code] };
}
