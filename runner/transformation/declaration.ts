import type { Call } from '../kettle/reference.js';
import type { Settings, Shape } from '../kettle/settings.js';
import type { TransformationModel } from '../kettle/transformation.js';
import type { Variables } from '../kettle/variables.js';
import type { RunOptions } from '../options.js';
import type { Layout } from '../rows/layout.js';
import type { Step } from './step.js';

export interface PlanningContext<S> {
  settings: S;
  name: string;
  transformation: TransformationModel;
  variables: Variables;
  options: RunOptions;
}

export interface LayoutContext<S> {
  settings: S;
  name: string;
  variables: Variables;
  /** Of the main input; empty if there is none. */
  input: Layout;
  /** Of one of `infoInputs`. */
  info: (step: string) => Layout;
}

/**
 * All that Samovar knows of a step type. Loading, `check`, the planner and the step reference
 * derive from it. Lists of step names may hold empty names, which count for nothing.
 */
export interface StepDeclaration<S = unknown, State = unknown> {
  /** Kettle's ids for the type, the current one first. */
  ids: readonly string[];
  /** One sentence for the step reference. */
  summary: string;
  limits?: readonly string[];
  /** Where the result differs from Kettle's on purpose. */
  departures?: readonly string[];
  settings: Shape;
  /** Refuses what single settings cannot: combinations, scripts, database types. */
  validate?(context: PlanningContext<S>): void | Promise<void>;

  /** Steps whose rows are read with `step.inputFrom`, apart from the main input. */
  infoInputs?(settings: S): readonly string[];
  /** Steps that it sends rows to by name. */
  targets?(settings: S): readonly string[];
  /** Steps that it passes to `step.waitFor`. They stay in its fragment. */
  waitsFor?(settings: S): readonly string[];
  /** The names of the database connections that it uses. */
  connections?(settings: S): readonly string[];
  /** Step copies with a key in common share state, and stay in one fragment. */
  affinity?(context: PlanningContext<S>): readonly string[];
  /** The jobs and transformations that it runs. */
  calls?(context: PlanningContext<S>): readonly Call[];
  /** Whether Kettle lets it send bad rows down an error hop. */
  errorHop?: boolean;
  /** Whether it changes anything outside the run, or runs what may. */
  writes?: boolean;
  /** Whether it deletes rows by key, and so can have a guard on the share that it deletes. */
  deletesRows?: boolean;
  /** Whether its result is wrong unless one copy sees all related rows. */
  needsAllRows?: boolean;
  /** Whether its result is wrong unless its input is sorted. */
  needsSortedInput?(settings: S): boolean;

  /** Its output fields. Leave it out if only the run can tell. */
  fields?(context: LayoutContext<S>): Layout;
  /** Runs before any row moves anywhere: connect and parse here, so that failing costs nothing. */
  initialise?(step: Step<S>): State | Promise<State>;
  /** Input that it leaves unread is read and dropped afterwards. */
  run(step: Step<S>, state: State): void | Promise<void>;
}

export function defineStep<const S extends Shape, State = undefined>(
  declaration: Omit<StepDeclaration<Settings<S>, State>, 'settings'> & { settings: S },
): StepDeclaration<Settings<S>, State> {
  return declaration;
}

/** Kettle ids and how to load their declarations. A run loads only the steps that it uses. */
export type StepRegistry = Record<string, () => Promise<{ default: StepDeclaration }>>;

/** The `fields` of a step that leaves the layout alone. */
export function sameFields({ input }: { input: Layout }): Layout {
  return input;
}
