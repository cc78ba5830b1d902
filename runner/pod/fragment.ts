import { toFailure } from '../errors.js';
import type { LogLevel } from '../telemetry/log.js';
import { emptyReport } from '../transformation/outcome.js';
import type { FragmentReport, TransformationRequest } from '../transformation/outcome.js';
import type { Plan } from '../transformation/plan.js';
import { runFragment, type Host } from '../transformation/run.js';
import { OBJECT_NAMES } from '../transport/control/run-objects.js';
import type { Stop } from '../transport/link.js';
import { openNatsLink } from '../transport/nats/link.js';
import { fragmentTask } from './layout.js';
import { persistently } from './session.js';
import { causeOfEnd, hostOf, type ReportDraft, type Work } from './work.js';

/** The operator holds the deadline for pods to start, since it may have to queue them. */
const TIMEOUTS = { startSeconds: Infinity };

/** What a planner leaves for its other pods. It holds variables and passwords, so it is encrypted. */
export interface SharedPlan {
  request: TransformationRequest;
  plan: Plan;
  level: LogLevel;
}

/** Runs one fragment over JetStream. It never throws. */
export async function runLinked(
  { session, attempt }: Work,
  { request, plan }: SharedPlan,
  fragment: number,
  host: Host,
): Promise<FragmentReport> {
  const link = openNatsLink({
    access: session.access.nats,
    attempt,
    fragment,
    fragmentCount: plan.fragments.length,
    timeouts: TIMEOUTS,
  });
  try {
    const onProgress: Host['onProgress'] = (metrics) => link.publishProgress(metrics);
    return await runFragment(request, plan, fragment, link, { ...host, onProgress });
  } catch (error) {
    const stop: Stop = { kind: 'error', failure: toFailure(error, { file: request.file }) };
    link.announceStop(stop);
    return emptyReport(stop);
  } finally {
    await link.close();
  }
}

/** What a pod does for a further fragment. Its report goes to the planner. */
export async function serveFragment(work: Work, fragment: number): Promise<ReportDraft> {
  const { session, workplace, attempt, assignment } = work;
  const { store, sealer } = session;
  await persistently(() => workplace.enter(assignment));
  const sealed = await persistently(() => store.objects.get(OBJECT_NAMES.plan(attempt)));
  const shared = JSON.parse(sealer.decrypt(sealed)) as SharedPlan;
  const { variables, parameters } = shared.request;
  session.secrets.notePasswords(Object.entries({ ...variables, ...parameters }));
  const host = hostOf(work, shared.level);
  const report = await runLinked(work, shared, fragment, host);
  if (session.signal.aborted && report.stop?.kind === 'error') {
    return { outcome: { case: 'lost', value: causeOfEnd(session) } };
  }
  for (const { step, copy, read, written, errors } of report.metrics) {
    host.log.about(`${step}.${copy}`).basic(`Read ${read}, wrote ${written}, errors ${errors}`);
  }
  const task = fragmentTask(attempt, fragment);
  const fileChanges = await persistently(() => workplace.leave(assignment.settings!, task));
  const name = `fragment/${task}`;
  await persistently(() => store.objects.put(name, sealer.encrypt(JSON.stringify(report))));
  const isAtFault = report.metrics.some((step) => step.errors > 0);
  const logTail = isAtFault ? session.log.tail : '';
  return { outcome: { case: 'fragmentObject', value: name }, fileChanges, logTail };
}
