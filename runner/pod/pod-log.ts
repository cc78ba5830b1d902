import { formatLogRecord, Logger, logToConsole, type LogLevel } from '../telemetry/log.js';
import type { LogArchive } from './log-archive.js';
import type { Secrets } from './secrets.js';

const TAIL_LINES = 20;
const TAIL_CHARACTERS = 2000;

/** The pod's log, with no secret in it. It keeps its last lines, which outlive the pod. */
export class PodLog {
  readonly #secrets: Secrets;
  #tail = '';
  archive?: LogArchive;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  get tail(): string {
    return this.#tail.trimEnd().split('\n').slice(-TAIL_LINES).join('\n');
  }

  at(level: LogLevel): Logger {
    return new Logger((plain) => {
      const record = { ...plain, message: this.#secrets.redact(plain.message) };
      logToConsole(record);
      const lines = formatLogRecord(record);
      this.keep(lines);
      this.archive?.add(lines);
    }, level);
  }

  keep(lines: string): void {
    this.#tail = (this.#tail + lines).slice(-TAIL_CHARACTERS);
  }
}
