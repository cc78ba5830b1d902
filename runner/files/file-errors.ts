import { getSystemErrorMap } from 'node:util';
import { failed, messageOf, SamovarError } from '../errors.js';

export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Runs one operation on a file, so that a failure says what was tried and on which file. */
export async function attempt<T>(action: string, path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw fileFailure(action, path, error);
  }
}

export function fileFailure(action: string, path: string, error: unknown): SamovarError {
  if (error instanceof SamovarError) return error;
  return failed(`cannot ${action} ${path}: ${causeOf(error)}`);
}

/** Node's own message would name the temporary file instead of the user's. */
function causeOf(error: unknown): string {
  const { errno, path } = error as NodeJS.ErrnoException;
  const known = errno === undefined || !path ? undefined : getSystemErrorMap().get(errno);
  return known?.[1] ?? messageOf(error);
}
