import type { JobModel } from '../kettle/job.js';
import type { Call } from '../kettle/reference.js';
import type { Settings, Shape } from '../kettle/settings.js';
import type { Variables } from '../kettle/variables.js';
import type { RunOptions } from '../options.js';
import type { Entry } from './entry.js';
import type { EntryFlow } from './graph.js';

export interface EntryContext<S> {
  settings: S;
  name: string;
  job: JobModel;
  variables: Variables;
  options: RunOptions;
}

/** All that Samovar knows of a job entry type. Loading, `check` and the reference derive from it. */
export interface EntryDeclaration<S = unknown> {
  /** Kettle's ids for the type, the current one first. */
  ids: readonly string[];
  /** One sentence for the entry reference. */
  summary: string;
  limits?: readonly string[];
  /** Where the result differs from Kettle's on purpose. */
  departures?: readonly string[];
  /** Read before the run, when variables may still be unset, and again at each execution. */
  settings: Shape;
  /** Refuses what single settings cannot: combinations, scripts, database types. */
  validate?(context: EntryContext<S>): void | Promise<void>;
  /** It runs in place of an entry of another type, whose settings mean nothing to it. */
  isStandIn?: boolean;
  /** Whether it changes anything outside the run, or runs what may. */
  writes?: boolean;
  /** How it differs from an ordinary entry. This must not depend on variables. */
  flow?(settings: S): EntryFlow;
  /** The names of the database connections that it uses. */
  connections?(settings: S): readonly string[];
  /** The jobs and transformations that it runs. */
  calls?(context: EntryContext<S>): readonly Call[];
  /** The variables that it sets, where the values are known before the run. */
  sets?(context: EntryContext<S>): readonly (readonly [name: string, value: string])[];
  /** Gives the entry's verdict. What it throws makes it false, with one error. */
  run(entry: Entry<S>): boolean | Promise<boolean>;
}

export function defineEntry<const S extends Shape>(
  declaration: Omit<EntryDeclaration<Settings<S>>, 'settings'> & { settings: S },
): EntryDeclaration<Settings<S>> {
  return declaration;
}

/** Kettle ids and how to load their declarations. A run loads only the entries that it uses. */
export type EntryRegistry = Record<string, () => Promise<{ default: EntryDeclaration }>>;

/** By its name, a host may put something else in an entry's place. */
export type FindEntry = (id: string, name?: string) => Promise<EntryDeclaration | undefined>;
