import { randomUUID } from 'node:crypto';
import { LogWriter } from '../databases/log-writer.js';
import { describeFailure, toFailure } from '../errors.js';
import type { LogTables } from '../kettle/log-tables.js';
import { sameName } from '../kettle/transformation.js';
import { currentTime } from '../options.js';
import { formatLogRecord, Logger } from '../telemetry/log.js';
import { lineCounts } from './line-counts.js';
import { beginRun, channelRecords, lineFields, runFields, type LogSubject } from './log-records.js';
import { emptyReport, type LoggedRun, type TransformationOutcome } from './outcome.js';
import type { PreparedTransformation } from './prepare.js';

/** As many lines as Kettle's own buffer holds. */
const MOST_LINES = 5000;

/** Runs a transformation between the records of its log tables. */
export async function runLogged(
  { model, variables, request }: PreparedTransformation,
  tables: LogTables,
  outer: Logger,
  execute: (logged: LoggedRun, log: Logger) => Promise<TransformationOutcome>,
): Promise<TransformationOutcome> {
  const { options } = request;
  const subject: LogSubject = { type: 'TRANS', name: model.name, file: model.file };
  const writer = new LogWriter(
    { root: model.element, variables, options },
    outer.about(model.name),
  );
  let logged: LoggedRun;
  try {
    logged = await beginRun(writer, tables.trans, subject, currentTime(options));
  } catch (error) {
    const failure = toFailure(error, { file: model.file });
    outer.error(describeFailure(failure));
    return { ...emptyReport({ kind: 'error', failure }), failure };
  }

  const { log, lines } = recording(
    outer,
    Math.min(tables.trans?.keptLines || Infinity, MOST_LINES),
  );
  const outcome = await execute(logged, log);
  const run = runFields(subject, logged, currentTime(options));
  const status = outcome.failure || outcome.stop?.kind === 'abort' ? 'stop' : 'end';
  const errors =
    outcome.metrics.reduce((sum, step) => sum + step.errors, 0) || (outcome.failure ? 1 : 0);
  await writer.end(tables.trans, {
    ...run,
    ...lineFields({ ...lineCounts(model, outcome.metrics), errors }),
    STATUS: status,
    LOG_FIELD: `${lines.map(({ text }) => text).join('')}\n${status.toUpperCase()}\n`,
  });

  const steps = outcome.metrics.map((step) => {
    const own = lines.filter((line) => sameName(line.subject, `${step.step}.${step.copy}`));
    return {
      ...run,
      ...lineFields(step),
      ...{ CHANNEL_ID: randomUUID(), STEPNAME: step.step, STEP_COPY: step.copy },
      ...{ SEQ_NR: 1, INPUT_BUFFER_ROWS: 0, OUTPUT_BUFFER_ROWS: 0 },
      LOG_FIELD: own.map(({ text }) => text).join(''),
    };
  });
  await writer.add(tables.step, steps);
  await writer.add(tables.perf, steps);
  await writer.add(tables.channel, channelRecords(subject, run, steps));
  return outcome;
}

/** A logger that also keeps its last lines. */
function recording(outer: Logger, most: number) {
  const lines: { subject: string; text: string }[] = [];
  const sink: Logger['sink'] = (record) => {
    if (lines.push({ subject: record.subject, text: formatLogRecord(record) }) > most)
      lines.shift();
    outer.sink(record);
  };
  return { log: new Logger(sink, outer.level, outer.subject), lines };
}
