import type { JobHost } from '../job/entry.js';
import { runEntry } from '../job/run-entry.js';
import type { LogLevel } from '../telemetry/log.js';
import { findEntryOrCommand } from './command/find-entry.js';
import { LONE_TRANSFORMATION, runLoneTransformation } from './lone-transformation.js';
import { Planner } from './planner.js';
import { ProgressReporter } from './progress.js';
import { persistently } from './session.js';
import { openAssignment, sealReport } from './transit.js';
import { causeOfEnd, hostOf, type ReportDraft, type Work } from './work.js';
import { readEnvironment, readOptions } from './workplace.js';

/** Runs one execution of one job entry. */
export async function serveEntry(work: Work, json: string): Promise<ReportDraft> {
  const { session, workplace, attempt } = work;
  const settings = work.assignment.settings!;
  await persistently(() => workplace.enter(work.assignment));
  const assignment = await persistently(() => openAssignment(session, json));
  const progress = new ProgressReporter(work);
  const planner = new Planner(work, progress);
  const host: JobHost = {
    ...hostOf(work, settings.logLevel as LogLevel),
    findEntry: findEntryOrCommand(settings.commands),
    environment: await readEnvironment(settings),
    options: await readOptions(settings),
    onProgress: (metrics) => progress.note(metrics),
    distribute: (request, plan, inner) => planner.distribute(request, plan, inner),
  };
  session.secrets.notePasswords(Object.entries(host.environment));
  const run = assignment.type === LONE_TRANSFORMATION ? runLoneTransformation : runEntry;
  const report = await run(assignment, host);
  const steps = progress.countsOf(report.transformation?.metrics ?? []);

  // An entry that was cut off has not failed, and must not take its failure hop.
  const wasCutOff = session.signal.aborted && !report.result.success;
  if (wasCutOff) return { steps, outcome: { case: 'lost', value: causeOfEnd(session) } };
  if (planner.breakdown) return { steps, outcome: planner.breakdown };

  const own = await persistently(() => workplace.leave(settings, attempt));
  const sealed = await persistently(() =>
    sealReport(session, attempt, assignment.previous, report),
  );
  return {
    outcome: { case: 'entryJson', value: JSON.stringify(sealed) },
    steps,
    fileChanges: [...own, ...planner.fileChanges],
    archiveProblem: planner.archiveProblem,
    logTail: report.failure ? session.log.tail : '',
  };
}
