import type { JobGraph } from '../../../runner/job/graph.js';
import type { EtlJobSpec } from '../../api/etljob-spec.js';
import type { Evidence } from '../../pods/judge.js';

/** What is kept of one EtlJob between passes. All of it may be lost, at no cost but time. */
export class Memory {
  snapshot?: { revision: string; spec: EtlJobSpec };
  readonly graphs = new Map<string, JobGraph>();
  /** By pod name. */
  readonly refusals = new Map<string, Evidence['refusal']>();
  /** When each pod was first told to end. */
  readonly dismissed = new Map<string, number>();
  /** The state of the EtlJob for which leftovers were last removed. */
  tidied?: string;

  forgetRun(): void {
    this.snapshot = undefined;
    this.graphs.clear();
    this.refusals.clear();
  }
}
