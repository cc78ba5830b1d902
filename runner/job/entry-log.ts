import type { FileRef } from '../files/file-ref.js';
import { formatLogRecord, Logger, type LogLevel, type LogRecord } from '../telemetry/log.js';

/** Does work with a log that is at another level, and is added to files as well. */
export async function withLogFiles<T>(
  log: Logger,
  level: LogLevel,
  files: FileRef[],
  work: (log: Logger) => Promise<T>,
): Promise<T> {
  const writers = await Promise.all(files.map((file) => file.write({ append: true })));
  let unwritten = '';
  let written = Promise.resolve();

  async function flush(): Promise<void> {
    const bytes = Buffer.from(unwritten);
    unwritten = '';
    for (const writer of writers) await writer.write(bytes);
  }

  function sink(record: LogRecord): void {
    log.sink(record);
    if (unwritten === '') written = written.then(flush);
    // A failure to write is thrown once the work is done.
    written.catch(() => undefined);
    unwritten += formatLogRecord(record);
  }

  try {
    return await work(new Logger(sink, level, log.subject));
  } finally {
    await written;
    for (const writer of writers) await writer.commit();
  }
}
