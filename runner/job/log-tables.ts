import { randomUUID } from 'node:crypto';
import { LogWriter } from '../databases/log-writer.js';
import { describeFailure } from '../errors.js';
import { runningEntries } from '../kettle/job.js';
import type { LogTables } from '../kettle/log-tables.js';
import { currentTime } from '../options.js';
import {
  beginRun,
  channelRecords,
  lineFields,
  runFields,
  type LogSubject,
} from '../transformation/log-records.js';
import type { LoggedRun } from '../transformation/outcome.js';
import type { JobClosing } from './assignment.js';
import type { Entry } from './entry.js';

function open({ job, variables, options, log }: Entry): [LogWriter, LogSubject] {
  const writer = new LogWriter({ root: job.element, variables, options }, log.about(job.name));
  return [writer, { type: 'JOB', name: job.name, file: job.file }];
}

/** START does this for a job that has log tables. */
export function logJobStart(entry: Entry, tables: LogTables): Promise<LoggedRun> {
  const [writer, subject] = open(entry);
  return beginRun(writer, tables.job, subject, currentTime(entry.options));
}

/** START does this too, in one more execution after the job's last. */
export async function logJobEnd(
  entry: Entry,
  tables: LogTables,
  logged: LoggedRun,
  closing: JobClosing,
): Promise<void> {
  const [writer, subject] = open(entry);
  const { counts, errors } = entry.result;
  const run = runFields(subject, logged, currentTime(entry.options));
  const status = closing.stopped ? 'stop' : 'end';
  const cause = closing.failure && errors > 0 ? `${describeFailure(closing.failure)}\n` : '';
  await writer.end(tables.job, {
    ...run,
    ...lineFields({ ...counts, errors }),
    STATUS: status,
    LOG_FIELD: `${cause}\n${status.toUpperCase()}\n`,
  });

  const verdicts = new Map(closing.entries.map((verdict) => [verdict.name, verdict]));
  const entries = runningEntries(entry.job).map(({ name }) => {
    const { counts, errors = 0, success = false, rows = 0, files = 0 } = verdicts.get(name) ?? {};
    return {
      ...run,
      ...lineFields({ ...counts, errors }),
      ...{ CHANNEL_ID: randomUUID(), JOBENTRYNAME: name, COPY_NR: 0 },
      ...{ RESULT: success, NR_RESULT_ROWS: rows, NR_RESULT_FILES: files },
    };
  });
  await writer.add(tables.jobentry, entries);
  await writer.add(tables.channel, channelRecords(subject, run, entries));
}
