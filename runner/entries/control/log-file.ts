import { describeFailure, failed, toFailure } from '../../errors.js';
import type { FileRef } from '../../files/file-ref.js';
import { writeWholeFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { withLogFiles } from '../../job/entry-log.js';
import type { Entry } from '../../job/entry.js';
import { expanded, flag, group, parsed } from '../../kettle/settings.js';
import { currentTime } from '../../options.js';
import { Logger, parseLogLevel, type LogLevel } from '../../telemetry/log.js';
import { compileDateMask } from '../../values/date-mask.js';

export const logLevel = parsed('loglevel', (code) => parseLogLevel(code) ?? 'Basic');

/** The log file of a TRANS, JOB or SHELL entry. Its level counts only if it is on. */
export const logFile = group({
  isOn: flag('set_logfile'),
  name: expanded('logfile'),
  extension: expanded('logext'),
  addsDate: flag('add_date'),
  addsTime: flag('add_time'),
  appends: flag('set_append_logfile'),
  createsFolder: flag('create_parent_folder'),
  level: logLevel,
});

type LoggingEntry = Entry<{ logFile: ReturnType<typeof logFile.read> }>;

/** Does the entry's work with its own log file, if it has one, and adds that to the result. */
export async function withOwnLog<T>(
  entry: LoggingEntry,
  work: (log: Logger, own?: { file: FileRef; level: LogLevel }) => Promise<T>,
): Promise<T> {
  const { isOn, level } = entry.settings.logFile;
  if (!isOn) return work(entry.log);
  const file = await startLogFile(entry);
  try {
    return await withLogFiles(entry.log, level, [file], (log) => work(log, { file, level }));
  } catch (error) {
    await appendCause(error, file, entry);
    throw error;
  } finally {
    entry.addResultFile(file.url, { type: 'LOG' });
  }
}

/** What is thrown reaches the console later, when the file is closed. */
function appendCause(error: unknown, file: FileRef, entry: Entry): Promise<void> {
  const silent = new Logger(() => undefined, 'Error', entry.name);
  const cause = describeFailure(toFailure(error));
  return withLogFiles(silent, 'Error', [file], (log) => Promise.resolve(log.error(cause)));
}

async function startLogFile(entry: LoggingEntry): Promise<FileRef> {
  const { name, extension, addsDate, addsTime, appends, createsFolder } = entry.settings.logFile;
  const ofEarlierRow = entry.result.files.findLast(
    ({ type, origin }) => entry.assignment.row && type === 'LOG' && origin === entry.name,
  );
  if (ofEarlierRow) return resolveFile(ofEarlierRow.url, {});
  const stamp = (mask: string) => `_${compileDateMask(mask).format(currentTime(entry.options))}`;
  const parts = [name, addsDate && stamp('yyyyMMdd'), addsTime && stamp('HHmmss')];
  const fullName = [...parts, extension && `.${extension}`].filter(Boolean).join('');
  if (fullName === '') throw failed('a log file is asked for, but it has no name');
  const file = resolveFile(fullName, entry.options);
  await writeWholeFile(file, new Uint8Array(), { append: appends, createFolder: createsFolder });
  return file;
}
