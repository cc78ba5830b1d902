import { randomUUID } from 'node:crypto';
import type { OpenResult } from '../../../job/entry.js';
import { sameName } from '../../../kettle/transformation.js';
import { Batch } from '../../../rows/batch.js';
import { conform } from '../../../rows/conform.js';
import { Layout } from '../../../rows/layout.js';
import { restoreRows, type StoredRows } from '../../../rows/stored-rows.js';
import { formatLogRecord, Logger } from '../../../telemetry/log.js';
import type { Step } from '../../../transformation/step.js';
import { createField, type Value } from '../../../values/types.js';
import { groupsOf } from './groups.js';
import { OUTCOME_FIELDS, type ExecutorSettings } from './settings.js';

const LONGEST_LOG_TEXT = 1_000_000;

export type ChildResult = Omit<OpenResult, 'entryNumber'>;

export interface Executor {
  rows: AsyncIterable<Batch>;
  /** The name of the field that holds the child's result files. */
  fileField: string;
  execute(group: StoredRows, log: Logger): Promise<ChildResult>;
  /** By default the child's rows keep their own fields. */
  shapeRows?(batch: Batch): Batch;
}

export function hasHopTo(step: Step, target: string): boolean {
  return step.output.targets.some((one) => sameName(one, target));
}

/** Runs a child for each group of rows, and sends what it gives to the steps that are named. */
export async function executeGroups(
  step: Step<ExecutorSettings>,
  executor: Executor,
): Promise<void> {
  const { outcomeTarget, outcomeNames, rowsTarget, filesTarget } = step.settings;
  const wanted = OUTCOME_FIELDS.filter(([tag]) => outcomeNames[tag] !== '');
  const outcomeLayout = new Layout(
    wanted.map(([tag, type, length]) =>
      createField(outcomeNames[tag], type, { length, precision: length < 0 ? -1 : 0 }),
    ),
  );
  const fileLayout = new Layout([createField(executor.fileField, 'String')]);
  let rowLayout: Layout | undefined;
  for await (const group of groupsOf(executor.rows, step.settings)) {
    const { result, values } = await observe(step.log, (log) => executor.execute(group, log));
    if (hasHopTo(step, outcomeTarget)) {
      const row = wanted.map(([tag]) => values[tag]);
      await step.output.sendTo(outcomeTarget, Batch.fromRows(outcomeLayout, [row]));
    } else if (result.errors > 0) {
      step.log.warn('its child failed, and no step reads the execution results: the run goes on');
    }
    for (const part of hasHopTo(step, rowsTarget) ? result.rows : []) {
      const restored = restoreRows(part);
      const batch = executor.shapeRows?.(restored) ?? restored;
      await step.output.sendTo(rowsTarget, conform(batch, (rowLayout ??= batch.layout)));
    }
    if (hasHopTo(step, filesTarget)) {
      const urls = [...new Set(result.files.map(({ url }) => url))].map((url) => [url]);
      await step.output.sendTo(filesTarget, Batch.fromRows(fileLayout, urls));
    }
  }
  if (!rowLayout && hasHopTo(step, rowsTarget)) {
    await step.output.sendTo(rowsTarget, Batch.empty(new Layout(step.settings.rowFields)));
  }
}

async function observe(log: Logger, execute: (log: Logger) => Promise<ChildResult>) {
  const began = Date.now();
  let logText = '';
  const recording = new Logger(
    (record) => {
      log.sink(record);
      if (logText.length < LONGEST_LOG_TEXT) logText += formatLogRecord(record);
    },
    log.level,
    log.subject,
  );
  const result = await execute(recording);
  const { read = 0, written = 0, input = 0, output = 0 } = result.counts;
  const { rejected = 0, updated = 0, deleted = 0, filesRetrieved = 0 } = result.counts;
  const values: Record<(typeof OUTCOME_FIELDS)[number][0], Value> = {
    time: Date.now() - began,
    result: result.success,
    errors: result.errors,
    lines_read: read,
    lines_written: written,
    lines_input: input,
    lines_output: output,
    lines_rejected: rejected,
    lines_updated: updated,
    lines_deleted: deleted,
    files_retrieved: filesRetrieved,
    exit_status: result.exitStatus,
    log_text: logText,
    log_channelid: randomUUID(),
  };
  return { result, values };
}
