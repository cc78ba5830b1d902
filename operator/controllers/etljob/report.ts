import { fromBinary } from '@bufbuild/protobuf';
import { z } from 'zod';
import { ProgressSchema, ReportSchema } from '../../../proto/generated/samovar/v1/control_pb.js';
import type { Report, StepCounts } from '../../../proto/generated/samovar/v1/control_pb.js';
import { messageOf, type Failure } from '../../../runner/errors.js';
import type { EntryReport, JobLaunch } from '../../../runner/job/assignment.js';
import type { JobGraph } from '../../../runner/job/graph.js';
import { LIMITS } from '../../../runner/limits.js';
import type { Change, Manifest } from '../../../runner/pod/carry/manifest.js';
import type { RunDiagrams } from '../../../runner/pod/diagrams.js';
import { LOG_LEVELS } from '../../../runner/telemetry/log.js';
import {
  BadObject,
  OBJECT_NAMES,
  type RunObjects,
} from '../../../runner/transport/control/run-objects.js';
import type { StepStatus } from '../../api/etljob-status.js';

// Pods run users' scripts, so nothing that they say is used before it has passed through here.

const LONGEST_TEXT = 2048;
const MOST_STEPS = 200;
export const LARGEST_OBJECT = 16 * 1024 * 1024;

export function clip(text: string, longest = LONGEST_TEXT): string {
  const clipped = text.length > longest ? `${text.slice(0, longest - 1)}…` : text;
  // The API server would change half a character, and status would never settle.
  return Buffer.from(clipped).toString();
}

const clipped = (longest?: number) => z.string().transform((text) => clip(text, longest));
const name = z.string().max(1024);
const whole = z.int().min(0);
const flag = z.boolean().optional();

const failure = z.object({
  code: z.enum(['CannotLoad', 'Unsupported', 'Usage', 'Failed']),
  cause: clipped(),
  file: clipped(512).optional(),
  line: whole.optional(),
  entry: clipped(256).optional(),
  step: clipped(256).optional(),
  row: whole.optional(),
  field: clipped(256).optional(),
});

const parcels = z.array(z.object({ id: name, count: whole }));

const result = z.object({
  success: z.boolean(),
  errors: whole,
  exitStatus: z.int(),
  entryNumber: whole,
  counts: z.record(name, z.number()),
  rows: parcels,
  files: parcels,
});

const node = z.looseObject({
  name,
  type: name,
  marker: z.enum(['start', 'dummy', 'success']).optional(),
  parallel: flag,
  perRow: flag,
  hops: z.array(z.object({ to: whole, when: z.enum(['always', 'success', 'failure']) })),
});

const graph = z
  .object({ key: z.string().regex(/^\w{1,64}$/), file: name, name, nodes: z.array(node).min(1) })
  .refine(({ nodes }) => nodes.every(({ hops }) => hops.every(({ to }) => to < nodes.length)), {
    error: 'a hop leads to no entry',
  });

const launch = z.object({
  graph,
  variables: z.record(name, z.string().nullable()),
  parameters: z.record(name, z.string()),
  arguments: z.array(z.string()),
  logging: z.object({ level: z.enum(LOG_LEVELS), files: z.array(z.string()) }).optional(),
});

const scope = z.enum(['parent-job', 'grand-parent-job', 'root-job', 'jvm']);

const entryReport = z.object({
  result,
  variableChanges: z.array(z.object({ name, value: z.string().nullable(), scope })),
  failure: failure.optional(),
  child: launch.optional(),
  logged: z
    .object({ batchId: z.int(), start: z.number(), end: z.number(), channelId: name })
    .optional(),
});

const part = z.object({ digest: z.string().regex(/^[\da-f]{64}$/), size: whole });

const carried = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('file'), parts: z.array(part), mode: whole, modified: z.number() }),
  z.object({ kind: z.literal('link'), target: z.string().max(4096) }),
  z.object({ kind: z.literal(['folder', 'deleted']) }),
]);

const changes = z
  .array(z.object({ path: z.string().max(4096), before: carried.optional(), after: carried }))
  .max(2 * LIMITS.carriedFiles);

const manifest = z.array(z.tuple([z.string().max(4096), carried]));

const diagram = z.object({
  file: name,
  nodes: z.array(
    z.object({ name, type: name, x: z.number(), y: z.number(), calls: name.optional() }),
  ),
  edges: z.array(
    z.object({
      from: whole,
      to: whole,
      kind: z.enum(['always', 'success', 'failure', 'disabled']),
    }),
  ),
});

export type CheckedStep = Omit<StepStatus, 'pod'> & { fragment: number };

export interface RowTotals {
  moved: number;
  rejected: number;
}

export type Outcome =
  | { kind: 'prepared'; digest: string; commit?: string; launch: JobLaunch; diagrams: RunDiagrams }
  | { kind: 'entry'; report: EntryReport }
  | { kind: 'fatal'; failure: Failure }
  | { kind: 'lost' | 'stateLost' | 'invalid'; cause: string };

export interface CheckedReport {
  outcome: Outcome;
  steps: CheckedStep[];
  /** Of a transformation that has hops. */
  rows?: RowTotals;
  archiveProblem?: string;
  fileChanges: string[];
  logTail?: string;
}

export function checkReport(bytes: Uint8Array, isPreparation: boolean): CheckedReport {
  try {
    const { outcome, steps, fileChanges, logTail, archiveProblem } = fromBinary(
      ReportSchema,
      bytes,
    );
    return {
      outcome: checkOutcome(outcome, isPreparation),
      steps: checkSteps(steps),
      rows: steps.length > 1 ? totalsOf(steps) : undefined,
      archiveProblem: clip(archiveProblem, 256) || undefined,
      fileChanges: z
        .array(z.string().regex(/^changes\/[-\w]{1,100}$/))
        .max(10_000)
        .parse(fileChanges),
      logTail: clip(logTail.slice(-LONGEST_TEXT)) || undefined,
    };
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    return { outcome: { kind: 'invalid', cause: clip(why, 512) }, steps: [], fileChanges: [] };
  }
}

/** Progress that cannot be read is passed over. */
export function checkProgress(bytes?: Uint8Array): { steps: CheckedStep[]; fragments: string[] } {
  try {
    const { steps, furtherFragments } = fromBinary(ProgressSchema, bytes ?? new Uint8Array());
    return { steps: checkSteps(steps), fragments: furtherFragments.map((one) => clip(one, 256)) };
  } catch {
    return { steps: [], fragments: [] };
  }
}

export function checkChanges(bytes: Buffer): Change[] {
  return changes.parse(JSON.parse(bytes.toString()));
}

/** The operator stored these itself, but where a pod can overwrite them. */
export function readGraph(objects: RunObjects, key: string): Promise<JobGraph> {
  return readChecked(objects, OBJECT_NAMES.graph(key), graph);
}

export function readManifest(objects: RunObjects, object: string): Promise<Manifest> {
  return readChecked(objects, object, manifest);
}

async function readChecked<T>(objects: RunObjects, object: string, schema: z.ZodType<T>) {
  const bytes = await objects.get(object, LARGEST_OBJECT);
  try {
    return schema.parse(JSON.parse(bytes.toString()));
  } catch {
    throw new BadObject(`the object ${object} in NATS is damaged`);
  }
}

function checkOutcome(outcome: Report['outcome'], isPreparation: boolean): Outcome {
  if (outcome.case === 'lost' || outcome.case === 'stateLost') {
    return { kind: outcome.case, cause: clip(outcome.value) };
  }
  if (outcome.case === 'failureJson') {
    return { kind: 'fatal', failure: failure.parse(JSON.parse(outcome.value)) };
  }
  if (outcome.case === 'entryJson' && !isPreparation) {
    return { kind: 'entry', report: entryReport.parse(JSON.parse(outcome.value)) };
  }
  if (outcome.case !== 'prepared' || !isPreparation) throw new Error('it answers other work');
  const { digest, commit, launchJson, diagramsJson } = outcome.value;
  const pin = { digest: clip(digest, 80), commit: clip(commit, 80) || undefined };
  // A drawing is not worth failing a run for.
  const diagrams = z
    .array(diagram)
    .catch([])
    .parse(JSON.parse(diagramsJson || '[]'));
  return { kind: 'prepared', ...pin, diagrams, launch: launch.parse(JSON.parse(launchJson)) };
}

function tally(value: number): number {
  return Number.isSafeInteger(value) && value > 0 ? value : 0;
}

function totalsOf(steps: StepCounts[]): RowTotals {
  const sumOf = (counter: 'read' | 'rejected') =>
    tally(steps.reduce((sum, step) => sum + step[counter], 0));
  return { moved: sumOf('read'), rejected: sumOf('rejected') };
}

function stateOf({ done, waiting }: StepCounts): StepStatus['state'] {
  if (done) return 'Done';
  if (waiting === 'input') return 'WaitingForInput';
  return waiting === 'output' ? 'WaitingForOutput' : 'Working';
}

function checkSteps(steps: StepCounts[]): CheckedStep[] {
  return steps.slice(0, MOST_STEPS).map((step) => ({
    name: clip(step.step, 256),
    copy: step.copy,
    read: tally(step.read),
    written: tally(step.written),
    input: tally(step.input),
    output: tally(step.output),
    updated: tally(step.updated),
    rejected: tally(step.rejected),
    errors: tally(step.errors),
    seconds: tally(Math.round(step.seconds * 10)) / 10,
    blockedSeconds: tally(Math.round(step.blockedSeconds * 10)) / 10 || undefined,
    state: stateOf(step),
    rowsPerSecond: tally(Math.round(step.rowsPerSecond)),
    outputFill: tally(Math.round(step.outputFill * 100)),
    fragment: step.fragment,
  }));
}
