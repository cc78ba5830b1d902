import { addAbortListener } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { failed, toFailure } from '../errors.js';
import { loadJob, type JobModel } from '../kettle/job.js';
import { inSpan, type SpanFacts } from '../telemetry/telemetry.js';
import { Wakeup } from '../wakeup.js';
import type { EntryAssignment, EntryReport, JobLaunch } from './assignment.js';
import type { JobHost } from './entry.js';
import { advance, startJob, type JobEvent } from './machine.js';
import type { Result } from './result.js';
import { runEntry } from './run-entry.js';
import type { JobState } from './state.js';

export interface Drive {
  /** The result that the job starts from. */
  previous?: Result;
  onReport?: (assignment: EntryAssignment, report: EntryReport) => void;
}

function spanOf({ entry, type, callers }: EntryAssignment): SpanFacts {
  const above = callers.map((caller) => caller.entry).join(' / ') || undefined;
  const attributes = { 'samovar.entry.type': type, 'samovar.entry.callers': above };
  return { name: `entry ${entry}`, attributes };
}

/** Runs a whole job in this process, and gives its last state, which has an outcome. */
export async function driveJob(
  launch: JobLaunch,
  host: JobHost,
  { previous, onReport }: Drive = {},
): Promise<JobState> {
  const graphs = new Map([[launch.graph.key, launch.graph]]);
  const models = new Map<string, JobModel>();
  const running = new Map<number, AbortController>();
  const events: JobEvent[] = [];
  const wakeup = new Wakeup(new AbortController().signal);
  const post = (event: JobEvent) => {
    events.push(event);
    wakeup.notify();
  };

  async function load(file: string): Promise<JobModel> {
    if (!models.has(file)) models.set(file, await loadJob(file));
    return models.get(file)!;
  }

  async function execute(assignment: EntryAssignment): Promise<void> {
    const { id } = assignment;
    const cancellation = new AbortController();
    running.set(id, cancellation);
    // A loop of entries that never wait must still let signals in.
    await setImmediate();
    const report = await inSpan(spanOf(assignment), () =>
      runEntry(assignment, { ...host, signal: cancellation.signal }, load),
    );
    running.delete(id);
    if (report.child) {
      graphs.set(report.child.graph.key, report.child.graph);
      models.delete(report.child.graph.file);
    }
    onReport?.(assignment, report);
    post({ type: 'finished', id, report });
  }

  const { signal } = host;
  const stop = () => post({ type: 'stop', failure: toFailure(signal?.reason) });
  const listener = signal && addAbortListener(signal, stop);
  let { state, commands } = startJob(launch, previous);
  while (!state.outcome) {
    for (const command of commands) {
      if (command.type === 'run') void execute(command.assignment);
      else running.get(command.id)?.abort(signal?.reason ?? failed('the job was stopped'));
    }
    await wakeup.until(() => events.length > 0);
    ({ state, commands } = advance(state, events.shift()!, graphs));
  }
  listener?.[Symbol.dispose]();
  return state;
}
