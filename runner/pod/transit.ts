import type { EntryAssignment, EntryReport, JobScope } from '../job/assignment.js';
import type { Parcel, Result } from '../job/result.js';
import type { RunObjects } from '../transport/control/run-objects.js';
import type { Session } from './session.js';
import { redactFailure } from './work.js';

// What passes through the operator and its status holds no secret, and no result rows.

type Convert = (value: string) => Promise<string>;

export async function openAssignment(session: Session, json: string): Promise<EntryAssignment> {
  const sealed = JSON.parse(json) as EntryAssignment;
  const { objects } = session.store;
  const { rows, files } = sealed.previous;
  const opened = await convertScope(sealed, (value) => session.sealer.open(value));
  notePasswords(session, opened);
  return {
    ...opened,
    previous: {
      ...sealed.previous,
      rows: await Promise.all(rows.map((parcel) => loadParcel(objects, parcel))),
      files: await Promise.all(files.map((parcel) => loadParcel(objects, parcel))),
    },
  };
}

export function sealScope<T extends JobScope>(session: Session, scope: T): Promise<T> {
  notePasswords(session, scope);
  return convertScope(scope, (value) => session.sealer.seal(value));
}

function notePasswords({ secrets }: Session, { variables, parameters }: JobScope): void {
  secrets.notePasswords([...Object.entries(variables), ...Object.entries(parameters)]);
}

export async function sealReport(
  session: Session,
  attempt: string,
  previous: Result,
  { result, variableChanges, failure, child }: EntryReport,
): Promise<EntryReport> {
  const stored = new Set([...previous.rows, ...previous.files].map((parcel) => parcel.id));
  async function store<T>({ id, count, content }: Parcel<T>): Promise<Parcel<T>> {
    if (stored.has(id)) return { id, count };
    // Under the attempt's name, so that a pod that was given up cannot overwrite it.
    const name = `${attempt}/${id}`;
    await session.store.objects.putJson(`result/${name}`, content);
    return { id: name, count };
  }
  session.secrets.notePasswords(variableChanges.map(({ name, value }) => [name, value]));
  const changes = variableChanges.map(async (change) => ({
    ...change,
    value: change.value && (await session.sealer.seal(change.value)),
  }));
  return {
    variableChanges: await Promise.all(changes),
    result: {
      ...result,
      rows: await Promise.all(result.rows.map(store)),
      files: await Promise.all(result.files.map(store)),
    },
    failure: failure && redactFailure(session, failure),
    child: child && (await sealScope(session, child)),
  };
}

async function loadParcel<T>(objects: RunObjects, parcel: Parcel<T>): Promise<Parcel<T>> {
  return { ...parcel, content: await objects.getJson<T[]>(`result/${parcel.id}`) };
}

async function convertScope<T extends JobScope>(scope: T, convert: Convert): Promise<T> {
  const { logging } = scope;
  return {
    ...scope,
    variables: await convertValues(scope.variables, convert),
    parameters: await convertValues(scope.parameters, convert),
    arguments: await Promise.all(scope.arguments.map(convert)),
    logging: logging && { ...logging, files: await Promise.all(logging.files.map(convert)) },
  };
}

async function convertValues(values: Record<string, string | null>, convert: Convert) {
  const pairs = Object.entries(values).map(async ([name, value]) => {
    return [name, value && (await convert(value))] as const;
  });
  return Object.fromEntries(await Promise.all(pairs));
}
