import { inspect } from 'node:util';
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import {
  AssignmentSchema,
  OrderSchema,
  ReportSchema,
  type Report,
} from '../../proto/generated/samovar/v1/control_pb.js';
import { describeFailure, failed, messageOf, SamovarError, toFailure } from '../errors.js';
import { telemetry, underSpan } from '../telemetry/telemetry.js';
import { BadObject, OBJECT_NAMES } from '../transport/control/run-objects.js';
import { fragmentTask, MOUNTS } from './layout.js';
import { LogArchive } from './log-archive.js';
import { PodLog } from './pod-log.js';
import { Secrets } from './secrets.js';
import { persistently, Session, type PodTask } from './session.js';
import { causeOfEnd, redactFailure, type ReportDraft, type Work } from './work.js';
import { Workplace } from './workplace.js';

/** Under the 1 MiB of a NATS message. */
const LARGEST_REPORT = 900 * 1024;

/** Claims, works and reports. Gives false if anything went wrong. */
export async function servePod(task: PodTask, stop: AbortSignal): Promise<boolean> {
  const secrets = Secrets.mountedUnder(MOUNTS.secrets);
  const log = new PodLog(secrets);
  // Node's own report of a crash would not be redacted.
  process.on('uncaughtException', (error) => {
    log.at('Error').error(inspect(error));
    process.exit(1);
  });
  try {
    const session = await Session.open(task, { secrets, log }, stop);
    const workplace = new Workplace(session.store.objects);
    let attempt: string | undefined = task.attempt;
    let isClean = true;
    while (attempt) {
      isClean = await serveAttempt(session, workplace, attempt);
      attempt = task.shared ? await nextAttempt(session, attempt) : undefined;
    }
    return isClean;
  } catch (error) {
    log.at('Error').error(messageOf(error));
    return false;
  }
}

async function nextAttempt(session: Session, last: string): Promise<string | undefined> {
  const isNew = ({ attempt }: { attempt: string }) => attempt !== last;
  const order = session.awaitValue('order', session.task.name, OrderSchema, isNew);
  return (await order.catch(() => undefined))?.attempt;
}

async function serveAttempt(session: Session, workplace: Workplace, attempt: string) {
  const { store, task, log } = session;
  const key = task.fragment ? fragmentTask(attempt, task.fragment) : attempt;
  if (!(await persistently(store.claimer(key)))) throw failed(`another pod has claimed ${key}`);

  let report: Report;
  try {
    const bytes = await persistently(() => store.objects.get(OBJECT_NAMES.assignment(attempt)));
    const assignment = fromBinary(AssignmentSchema, bytes);
    const destination = assignment.settings?.logArchive;
    log.archive ??= destination && new LogArchive(destination, task.name);
    const work = { session, workplace, attempt, assignment };
    const parent = telemetry()?.traceparentFor({ run: task.run, part: attempt });
    report = create(ReportSchema, await underSpan(parent, () => perform(work)));
    if (toBinary(ReportSchema, report).length > LARGEST_REPORT) {
      throw failed(`its variables and sub-job take more than the limit of ${LARGEST_REPORT} bytes`);
    }
  } catch (error) {
    report = create(ReportSchema, { outcome: outcomeOfError(session, error) });
  }
  const { outcome } = report;
  if (outcome.case === 'lost') outcome.value = session.secrets.redact(outcome.value);
  const brokeDown = ['lost', 'stateLost', 'failureJson'].includes(outcome.case!);
  if (brokeDown) report.logTail = log.tail;
  await log.archive?.flush();
  report.archiveProblem ||= session.secrets.redact(log.archive?.problem ?? '');
  await persistently(() =>
    store.write(task.fragment ? 'part' : 'report', key, ReportSchema, report),
  );
  return !brokeDown && report.logTail === '';
}

async function perform(work: Work): Promise<ReportDraft> {
  const { fragment } = work.session.task;
  if (fragment) return (await import('./fragment.js')).serveFragment(work, fragment);
  const task = work.assignment.work;
  if (task.case === 'prepare') return (await import('./prepare.js')).prepareRun(work, task.value);
  if (task.case === 'entryJson') return (await import('./entry.js')).serveEntry(work, task.value);
  if (task.case === 'pollJson') return (await import('./source/poll.js')).poll(work, task.value);
  throw failed('this image is older than the operator, and does not know the assignment');
}

function outcomeOfError(session: Session, error: unknown): ReportDraft['outcome'] {
  const failure = toFailure(error);
  session.log.at('Error').error(describeFailure(failure));
  if (error instanceof BadObject) return { case: 'stateLost', value: error.message };
  if (session.signal.aborted) return { case: 'lost', value: causeOfEnd(session) };
  if (!(error instanceof SamovarError)) return { case: 'lost', value: failure.cause };
  return { case: 'failureJson', value: JSON.stringify(redactFailure(session, failure)) };
}
