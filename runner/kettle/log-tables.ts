import type { RunOptions } from '../options.js';
import { findConnection } from './connections.js';
import { sameName } from './transformation.js';
import type { Variables } from './variables.js';
import type { XmlElement } from './xml.js';

const LINES =
  'LINES_READ LINES_WRITTEN LINES_UPDATED LINES_INPUT LINES_OUTPUT LINES_REJECTED ERRORS';
const RUN = `STATUS ${LINES} STARTDATE ENDDATE LOGDATE DEPDATE REPLAYDATE LOG_FIELD`;

/** For each kind of log table, the stem of its variables, and the fields that are on by default. */
const KINDS = {
  trans: ['TRANS', `ID_BATCH CHANNEL_ID TRANSNAME ${RUN}`],
  job: ['JOB', `ID_JOB CHANNEL_ID JOBNAME ${RUN}`],
  step: ['STEP', `ID_BATCH CHANNEL_ID LOG_DATE TRANSNAME STEPNAME STEP_COPY ${LINES}`],
  jobentry: [
    'JOBENTRY',
    `ID_BATCH CHANNEL_ID LOG_DATE JOBNAME JOBENTRYNAME ${LINES} RESULT NR_RESULT_ROWS NR_RESULT_FILES`,
  ],
  perf: [
    'TRANS_PERFORMANCE',
    `ID_BATCH SEQ_NR LOGDATE TRANSNAME STEPNAME STEP_COPY ${LINES} INPUT_BUFFER_ROWS OUTPUT_BUFFER_ROWS`,
  ],
  channel: [
    'CHANNEL',
    'ID_BATCH CHANNEL_ID LOG_DATE LOGGING_OBJECT_TYPE OBJECT_NAME OBJECT_COPY REPOSITORY_DIRECTORY ' +
      'FILENAME OBJECT_ID OBJECT_REVISION PARENT_CHANNEL_ID ROOT_CHANNEL_ID',
  ],
};
export type LogKind = keyof typeof KINDS;

const ENTRY_COLUMNS: Record<string, string> = { JOBNAME: 'TRANSNAME', JOBENTRYNAME: 'STEPNAME' };

export interface LogTable {
  kind: LogKind;
  connection: string;
  schema: string;
  table: string;
  /** The column of each field that is on, by Kettle's id for the field. */
  columns: Map<string, string>;
  /** Records older than this are deleted; 0 keeps all. */
  keptDays: number;
  /** The most lines of log text to store; 0 for no limit. */
  keptLines: number;
}

export type LogTables = Partial<Record<LogKind, LogTable>>;

/** The log tables that a job or transformation sets, or that variables set for it. Undefined if none. */
export function readLogTables(
  root: XmlElement,
  variables: Variables,
  options: RunOptions,
): LogTables | undefined {
  const isJob = root.tag.toLowerCase() === 'job';
  const kinds: LogKind[] = isJob ? ['job', 'jobentry', 'channel'] : ['trans', 'step', 'channel'];
  // Kettle leaves the metrics table empty unless Pan is given -metrics, which we do not take.
  if (root.flag('info/capture_step_performance')) kinds.push('perf');
  const tables = kinds.map((kind) =>
    readLogTable(kind, isJob ? root : root.find('info/log'), variables),
  );
  // As in Kettle, a table whose connection is not defined is not written.
  const isDefined = (name: string) =>
    Object.keys(options.connections ?? {}).some((override) => sameName(override, name)) ||
    findConnection(name, root, variables) !== undefined;
  const used = tables.filter(
    ({ connection, table }) => connection && table && isDefined(connection),
  );
  return used.length === 0 ? undefined : Object.fromEntries(used.map((one) => [one.kind, one]));
}

function readLogTable(
  kind: LogKind,
  parent: XmlElement | undefined,
  variables: Variables,
): LogTable {
  const [stem, usual] = KINDS[kind];
  const element = parent?.find(`${kind}-log-table`);
  // Before Kettle 4 there was one log table, whose tags stood in the parent.
  const old = !element && (kind === 'trans' || kind === 'job') ? parent : undefined;
  const own = (tag: string) =>
    element?.text(tag) ?? old?.text(kind === 'job' ? `log${tag}` : tag) ?? '';
  const setting = (tag: string, variable: string) =>
    variables.expand(own(tag)) || (variables.get(`KETTLE_${stem}_LOG_${variable}`) ?? '');

  const ids = usual.split(' ');
  const columns = new Map(ids.map((id) => [id, (kind === 'jobentry' && ENTRY_COLUMNS[id]) || id]));
  for (const field of element?.all('field') ?? []) {
    if (field.flag('enabled')) columns.set(field.text('id'), field.text('name'));
    else columns.delete(field.text('id'));
  }
  if (old && own('table') !== '') {
    for (const id of ['CHANNEL_ID', 'LINES_REJECTED']) columns.delete(id);
    if (!old.flag('use_batchid')) columns.delete(ids[0]);
    if (!old.flag('use_logfield')) columns.delete('LOG_FIELD');
  }
  return {
    kind,
    connection: setting('connection', 'DB'),
    schema: setting('schema', 'SCHEMA'),
    table: setting('table', 'TABLE'),
    columns,
    keptDays: Number(variables.expand(own('timeout_days'))) || 0,
    keptLines:
      Number(variables.expand(own('size_limit_lines')) || variables.get('KETTLE_LOG_SIZE_LIMIT')) ||
      0,
  };
}
