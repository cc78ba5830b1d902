import { addAbortListener } from 'node:events';
import { describeFailure, toFailure, type Failure } from '../../errors.js';
import {
  combineReports,
  emptyReport,
  type FragmentReport,
  type StepMetrics,
  type TransformationRequest,
} from '../../transformation/outcome.js';
import type { Plan } from '../../transformation/plan.js';
import type { Host } from '../../transformation/run.js';
import type { Stop } from '../../transport/link.js';
import type { News, Work } from './messages.js';

/** How long fragments have to roll back after a failure, before they are killed. */
const KILL_AFTER_MS = 15_000;

/** A thread or a process that runs fragments. */
export interface Member {
  fragments: number[];
  /** Resolves once it has ended, with how: "its process was killed by SIGKILL". */
  ended: Promise<string>;
  stop(stop: Stop): void;
  kill(): void;
}

/** Watches over the fragments of one run, wherever on this machine they are. */
export class Supervisor {
  readonly work: Work;
  readonly host: Host;
  readonly #reports = new Map<number, FragmentReport>();
  readonly #progress = new Map<number, StepMetrics[]>();
  readonly #loggedErrors = new Set<string>();
  #members: Member[] = [];
  #stop?: Stop;
  #killer?: NodeJS.Timeout;

  constructor(request: TransformationRequest, plan: Plan, host: Host) {
    this.work = { request, plan, level: host.log.level };
    this.host = host;
  }

  get fragments(): number[] {
    return [...this.work.plan.fragments.keys()];
  }

  hear(news: News): void {
    if (news.kind === 'log') {
      if (news.record.level === 'Error') this.#loggedErrors.add(news.record.message);
      this.host.log.sink(news.record);
    } else if (news.kind === 'progress') {
      this.#progress.set(news.fragment, news.metrics);
      this.host.onProgress?.(news.metrics);
    } else {
      this.#reports.set(news.fragment, news.report);
      if (news.report.stop?.kind === 'error') this.#fail(news.report.stop.failure);
    }
  }

  /** Gives a report for each fragment, once every member has ended. */
  async watch(members: Member[]): Promise<FragmentReport[]> {
    this.#members = members;
    const { signal } = this.host;
    const interruption = signal && addAbortListener(signal, () => this.#failWith(signal.reason));
    await Promise.all(members.map(async (member) => this.#noteEnd(member, await member.ended)));
    interruption?.[Symbol.dispose]();
    clearTimeout(this.#killer);
    return this.#conclude();
  }

  /** The reports of a run that could not begin. */
  giveUp(error: unknown): FragmentReport[] {
    this.#failWith(error);
    clearTimeout(this.#killer);
    return this.#conclude();
  }

  #noteEnd({ fragments }: Member, how: string): void {
    const { copies, fragments: plans } = this.work.plan;
    const lost = fragments.filter((fragment) => !this.#reports.has(fragment));
    const steps = new Set(lost.flatMap((one) => plans[one].copies.map((id) => copies[id].step)));
    if (lost.length === 0) return;
    const [step, ...others] = steps;
    const also = others.length > 0 ? ` (it also ran "${others.join('", "')}")` : '';
    this.#fail(toFailure(how + also, { file: this.work.request.file, step }));
  }

  #failWith(error: unknown): void {
    this.#fail(toFailure(error, { file: this.work.request.file }));
  }

  #fail(failure: Failure): void {
    if (this.#stop) return;
    this.#stop = { kind: 'error', failure };
    for (const member of this.#members) member.stop(this.#stop);
    this.#killer = setTimeout(() => this.#members.forEach((one) => one.kill()), KILL_AFTER_MS);
  }

  #conclude(): FragmentReport[] {
    const reportOfLost = (fragment: number) => ({
      ...emptyReport(this.#stop),
      metrics: this.#progress.get(fragment) ?? [],
    });
    const reports = this.fragments.map((one) => this.#reports.get(one) ?? reportOfLost(one));
    // A fragment logs its own errors, but not those that it only heard of.
    const { failure } = combineReports(reports);
    const message = failure && describeFailure(failure);
    if (message && !this.#loggedErrors.has(message)) this.host.log.error(message);
    return reports;
  }
}
