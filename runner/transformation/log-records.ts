// What the log tables of jobs and of transformations have in common.
import { randomUUID } from 'node:crypto';
import os from 'node:os';
import type { LogRecord, LogWriter } from '../databases/log-writer.js';
import type { LogTable } from '../kettle/log-tables.js';
import { EARLIEST_DATE, type Counters, type LoggedRun } from './outcome.js';

export interface LogSubject {
  type: 'JOB' | 'TRANS';
  name: string;
  file: string;
}

export function lineFields(counts: Partial<Counters>): LogRecord {
  const {
    read = 0,
    written = 0,
    updated = 0,
    input = 0,
    output = 0,
    rejected = 0,
    errors = 0,
  } = counts;
  return {
    ...{ LINES_READ: read, LINES_WRITTEN: written, LINES_UPDATED: updated, LINES_INPUT: input },
    ...{ LINES_OUTPUT: output, LINES_REJECTED: rejected, ERRORS: errors },
  };
}

/** The fields that every record of a run has, whichever names its table knows them by. */
export function runFields({ name }: LogSubject, run: LoggedRun, now: number): LogRecord {
  return {
    ...{ ID_BATCH: run.batchId, ID_JOB: run.batchId, CHANNEL_ID: run.channelId },
    ...{ TRANSNAME: name, JOBNAME: name, LOGDATE: now, LOG_DATE: now },
    ...{ STARTDATE: run.start, ENDDATE: run.end, DEPDATE: run.end, REPLAYDATE: run.end },
    ...{ EXECUTING_SERVER: os.hostname(), EXECUTING_USER: process.env.USER, CLIENT: 'SAMOVAR' },
  };
}

export async function beginRun(
  writer: LogWriter,
  table: LogTable | undefined,
  subject: LogSubject,
  now: number,
): Promise<LoggedRun> {
  const run = { batchId: 0, start: EARLIEST_DATE, end: now, channelId: randomUUID() };
  if (!table) return run;
  const { batchId, start = run.start } = await writer.begin(
    table,
    subject.name,
    (start = run.start) => ({
      ...runFields(subject, { ...run, start }, now),
      ...lineFields({}),
      STATUS: 'start',
    }),
  );
  return { ...run, batchId, start };
}

/** The channel table's record for the run, and one for each of its steps or entries. */
export function channelRecords(
  subject: LogSubject,
  run: LogRecord,
  parts: LogRecord[],
): LogRecord[] {
  const root = { ...run, ROOT_CHANNEL_ID: run.CHANNEL_ID };
  const own = {
    ...root,
    LOGGING_OBJECT_TYPE: subject.type,
    OBJECT_NAME: subject.name,
    FILENAME: subject.file,
  };
  const inner = parts.map((part) => ({
    ...root,
    CHANNEL_ID: part.CHANNEL_ID,
    PARENT_CHANNEL_ID: run.CHANNEL_ID,
    LOGGING_OBJECT_TYPE: subject.type === 'JOB' ? 'JOBENTRY' : 'STEP',
    OBJECT_NAME: part.STEPNAME ?? part.JOBENTRYNAME,
    OBJECT_COPY: part.STEP_COPY?.toString(),
  }));
  return [own, ...inner];
}
