import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { isMainThread, Worker } from 'node:worker_threads';
import { fromFailure, type Failure } from '../../../errors.js';
import type { ByteRange, FileRef } from '../../../files/file-ref.js';
import type { RunOptions } from '../../../options.js';
import { bufferOf } from '../../../rows/codec-buffers.js';
import type { Step } from '../../../transformation/step.js';
import { valueDefaults, type ValueDefaults } from '../../../values/defaults.js';
import type { Field } from '../../../values/types.js';
import type { Doubt } from '../../files/doubts.js';
import type { CsvFormat } from './csv-file.js';
import type { TextSource } from './csv-rows.js';
import type { Records } from './records.js';

/** On a smaller file, a thread saves no more than it costs to start and warm up. */
export const LEAST_BYTES = 64 * 1024 * 1024;
/** The thread's objects die young, and a greater heap would only hold garbage. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 4 };

export interface Reading {
  format: CsvFormat;
  source: TextSource;
  share?: ByteRange;
  fields: Field[];
}

export interface ReadAheadWork extends Reading {
  options: RunOptions;
  defaults: ValueDefaults;
}

export type ReadAheadNews =
  | { kind: 'records'; records: Records }
  | { kind: 'doubt'; cause: string; line?: number }
  | { kind: 'end'; failure?: Failure };

let threadCount = 0;

/** Where steps are already spread over threads or processes, the cores are in use. */
export async function gainsFromThread({ run }: Step, file: FileRef, share?: ByteRange) {
  const isSpread = !isMainThread || run.options.placement === 'per-step';
  if (isSpread || threadCount + 1 >= availableParallelism()) return false;
  const end = share?.end ?? (await file.stat())?.size ?? 0;
  return end - (share?.start ?? 0) >= LEAST_BYTES;
}

/** What `csvRecords` gives, found by another thread while this one runs the steps. */
export async function* readAhead(
  { run }: Step,
  reading: Reading,
  doubt: Doubt,
): AsyncGenerator<Records> {
  const workerData: ReadAheadWork = { ...reading, options: run.options, defaults: valueDefaults() };
  const script = new URL('./read-ahead-thread.js', import.meta.url);
  const thread = new Worker(script, { workerData, resourceLimits: RESOURCE_LIMITS });
  threadCount++;
  try {
    for await (const [message] of on(thread, 'message', { signal: run.signal })) {
      const news = message as ReadAheadNews;
      if (news.kind === 'doubt') {
        doubt(news.cause, news.line);
      } else if (news.kind === 'records') {
        thread.postMessage('taken');
        const bytes = bufferOf(news.records.bytes);
        yield { ...news.records, bytes, lines: { ...news.records.lines, bytes } };
      } else if (news.failure) {
        throw fromFailure(news.failure);
      } else {
        return;
      }
    }
  } finally {
    threadCount--;
    await thread.terminate();
  }
}
