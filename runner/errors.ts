/** Where something went wrong. Each layer adds what it knows as the error travels up. */
export interface Place {
  file?: string;
  line?: number;
  entry?: string;
  step?: string;
  row?: number;
  field?: string;
}

/** `CannotLoad` and `Unsupported` are found before anything runs; `Failed` is a run's failure. */
export type ErrorCode = 'CannotLoad' | 'Unsupported' | 'Usage' | 'Failed';

/** An error as plain data, for reports and status. */
export interface Failure extends Place {
  code: ErrorCode;
  cause: string;
}

/** An error that is the user's to mend. Its message is the cause alone; see `describeFailure`. */
export class SamovarError extends Error {
  readonly code: ErrorCode;
  readonly place: Place;

  constructor(code: ErrorCode, cause: string, place: Place = {}) {
    super(cause);
    this.code = code;
    this.place = place;
  }
}

export function cannotLoad(cause: string, place?: Place): SamovarError {
  return new SamovarError('CannotLoad', cause, place);
}

export function unsupported(cause: string, place?: Place): SamovarError {
  return new SamovarError('Unsupported', cause, place);
}

export function failed(cause: string, place?: Place): SamovarError {
  return new SamovarError('Failed', cause, place);
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) {
    return error.errors.map(messageOf).join('; ');
  }
  return error instanceof Error ? error.message : String(error);
}

/** What the error already says of its place wins over `place`. */
export function toFailure(error: unknown, place: Place = {}): Failure {
  const known = error instanceof SamovarError ? error : undefined;
  return { ...place, ...known?.place, code: known?.code ?? 'Failed', cause: messageOf(error) };
}

export function fromFailure({ code, cause, ...place }: Failure): SamovarError {
  return new SamovarError(code, cause, place);
}

/** The same error, with more of its place known. */
export function locate(error: unknown, place: Place): SamovarError {
  const located = fromFailure(toFailure(error, place));
  located.cause = error instanceof SamovarError ? error.cause : error;
  return located;
}

export function describeFailure({ file, line, entry, step, row, field, cause }: Failure): string {
  const parts = [
    file !== undefined && (line === undefined ? file : `${file}:${line}`),
    entry !== undefined && `entry "${entry}"`,
    step !== undefined && `step "${step}"`,
    row !== undefined && `row ${row}`,
    field !== undefined && `field "${field}"`,
  ].filter(Boolean);
  return parts.length === 0 ? cause : `${parts.join(', ')}: ${cause}`;
}
