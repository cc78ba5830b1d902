export const LOG_LEVELS = [
  'Nothing',
  'Error',
  'Minimal',
  'Basic',
  'Detailed',
  'Debug',
  'Rowlevel',
] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface LogRecord {
  time: number;
  level: LogLevel;
  /** The job, entry, transformation or step copy that speaks. */
  subject: string;
  message: string;
}

export type LogSink = (record: LogRecord) => void;

/** Finds a level by any of Kettle's spellings: `Basic`, `basic`, `log_level_basic`. */
export function parseLogLevel(text: string): LogLevel | undefined {
  const wanted = text.toLowerCase().replace(/^log_level_|\s|_/g, '');
  return LOG_LEVELS.find((level) => wanted.startsWith(level.toLowerCase()));
}

/** Logs at Kettle's seven levels. */
export class Logger {
  readonly sink: LogSink;
  readonly level: LogLevel;
  readonly subject: string;

  constructor(sink: LogSink, level: LogLevel = 'Basic', subject = 'Samovar') {
    this.sink = sink;
    this.level = level;
    this.subject = subject;
  }

  about(subject: string): Logger {
    return new Logger(this.sink, this.level, subject);
  }

  shows(level: LogLevel): boolean {
    return level !== 'Nothing' && LOG_LEVELS.indexOf(level) <= LOG_LEVELS.indexOf(this.level);
  }

  write(level: LogLevel, message: string): void {
    if (this.shows(level)) this.sink({ time: Date.now(), level, subject: this.subject, message });
  }

  error(message: string): void {
    this.write('Error', message);
  }

  warn(message: string): void {
    this.write('Minimal', `WARNING: ${message}`);
  }

  basic(message: string): void {
    this.write('Basic', message);
  }

  detailed(message: string): void {
    this.write('Detailed', message);
  }
}

/** Kettle's line format, with the prefix on every line of the message. */
export function formatLogRecord({ time, level, subject, message }: LogRecord): string {
  const wallClock = new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString();
  const stamp = `${wallClock.slice(0, 10).replaceAll('-', '/')} ${wallClock.slice(11, 19)}`;
  const prefix = `${stamp} - ${subject} - ${level === 'Error' ? 'ERROR: ' : ''}`;
  return message
    .split(/\r?\n/)
    .map((line) => `${prefix}${line}\n`)
    .join('');
}

export const logToConsole: LogSink = (record) => {
  const stream = record.level === 'Error' ? process.stderr : process.stdout;
  stream.write(formatLogRecord(record));
};
