import type { Failure } from '../../../runner/errors.js';
import type { EntryAssignment, JobLaunch } from '../../../runner/job/assignment.js';
import type { JobGraph } from '../../../runner/job/graph.js';
import {
  advance,
  runningAssignments,
  startJob,
  type JobEvent,
} from '../../../runner/job/machine.js';
import type { JobState } from '../../../runner/job/state.js';
import { OBJECT_NAMES } from '../../../runner/transport/control/run-objects.js';
import type { RunStore } from '../../../runner/transport/control/run-store.js';
import type { EtlJobSpec } from '../../api/etljob-spec.js';
import type { AttemptRecord, RunFailure, RunRecord } from '../../api/etljob-status.js';
import type { Pass } from './pass.js';
import { readGraph } from './report.js';

/** The execution that fetches the source and loads the job. The machine's own start at 1. */
export const PREPARATION = 0;

/** A run that has not ended, with its snapshot, its store and its job machine. */
export class ActiveRun {
  readonly pass: Pass;
  readonly record: RunRecord;
  readonly spec: EtlJobSpec;
  readonly store: RunStore;
  /** Absent until the run is prepared. */
  state?: JobState;

  constructor(pass: Pass, record: RunRecord, spec: EtlJobSpec, store: RunStore) {
    this.pass = pass;
    this.record = record;
    this.spec = spec;
    this.store = store;
    this.state = record.state ? (JSON.parse(record.state) as JobState) : undefined;
  }

  get #graphs(): Map<string, JobGraph> {
    return this.pass.memory.graphs;
  }

  async loadGraphs(): Promise<void> {
    for (const key of this.record.graphs ?? []) {
      if (this.#graphs.has(key)) continue;
      this.#graphs.set(key, await readGraph(this.store.objects, key));
    }
  }

  async addGraph(graph: JobGraph): Promise<void> {
    const keys = (this.record.graphs ??= []);
    if (keys.includes(graph.key)) return;
    await this.store.objects.putJson(OBJECT_NAMES.graph(graph.key), graph);
    this.#graphs.set(graph.key, graph);
    keys.push(graph.key);
  }

  async start(launch: JobLaunch): Promise<void> {
    await this.addGraph(launch.graph);
    this.#setState(startJob(launch).state);
    if (this.record.ending) this.halt(this.record.ending);
  }

  apply(event: JobEvent): void {
    if (this.state) this.#setState(advance(this.state, event, this.#graphs).state);
  }

  /** Ends the run, whatever hops there are. The first reason stands. */
  halt(failure: RunFailure): void {
    this.record.ending ??= failure;
    this.record.resumeAt = undefined;
    this.apply({ type: 'stop', failure: toMachineFailure(failure) });
  }

  /** What should be running now. Preparation has no assignment. */
  executions(): { id: number; assignment?: EntryAssignment; cancelled: boolean }[] {
    if (!this.state) {
      const isWanted = !this.record.ending && !this.record.resumeAt;
      return isWanted ? [{ id: PREPARATION, cancelled: false }] : [];
    }
    const running = runningAssignments(this.state, this.#graphs);
    return running.map((one) => ({ ...one, id: one.assignment.id }));
  }

  assignmentOf({ execution }: AttemptRecord): EntryAssignment | undefined {
    return this.executions().find(({ id }) => id === execution)?.assignment;
  }

  addAttempt(execution: number, retries = 0, notBefore?: string): void {
    const id = `${this.record.id}-${++this.record.serial}a`;
    this.record.attempts.push({ id, execution, retries, notBefore });
  }

  removeAttempt(attempt: AttemptRecord): void {
    this.record.attempts = this.record.attempts.filter((one) => one !== attempt);
  }

  /** The pods end with their present attempts, and the next of their groups get new ones. */
  stopSharing(isSpoilt: (pod: string) => boolean): void {
    const { sharedPods = {} } = this.record;
    const kept = Object.entries(sharedPods).filter(([, pod]) => !isSpoilt(pod));
    this.record.sharedPods = Object.fromEntries(kept);
  }

  #setState(state: JobState): void {
    this.state = state;
    this.record.state = JSON.stringify(state);
  }
}

export function toMachineFailure({ cause, entry }: RunFailure): Failure {
  return { code: 'Failed', cause, entry };
}
