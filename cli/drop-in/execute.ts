import fs from 'node:fs';
import { KETTLE_VERSION } from '../../runner/kettle/environment.js';
import { loadJob } from '../../runner/kettle/job.js';
import { loadTransformation } from '../../runner/kettle/transformation.js';
import { runFile } from '../../runner/local/run-file.js';
import {
  formatLogRecord,
  Logger,
  logToConsole,
  parseLogLevel,
  type LogSink,
} from '../../runner/telemetry/log.js';
import { withTelemetry } from '../../runner/telemetry/telemetry.js';
import { EXIT_CODES } from '../exit-codes.js';
import { interruptionSignal } from '../interruption.js';
import { VERSION } from '../version.js';
import { parseKettleFlags, usage, type KettleFlags } from './kettle-flags.js';
import { locateFile } from './locate.js';

export type Program = 'Pan' | 'Kitchen';

/** Codes that only Pan and Kitchen give. Listing parameters ends as "not loaded" there too. */
const KETTLE_CODES = { notInitialised: 3, version: 6, listed: 7 };

/** Does what Pan or Kitchen would do with a command line, and gives the exit code. */
export async function executeAs(program: Program, commandLine: string[]): Promise<number> {
  const flags = parseKettleFlags(commandLine);
  if (flags.switches.has('version')) {
    console.log(`Samovar ${VERSION}, with the results of Kettle version ${KETTLE_VERSION}`);
    if (commandLine.length === 1) return KETTLE_CODES.version;
  }
  const { file, repositoryRoot } = await locateFile(flags, program === 'Pan' ? 'trans' : 'job');
  const model = await (program === 'Pan' ? loadTransformation : loadJob)(file);
  if (flags.switches.has('listparam')) {
    for (const { name, defaultValue, description } of model.parameters) {
      const value = flags.parameters[name] ?? '';
      console.log(`Parameter: ${name}=${value}, default=${defaultValue} : ${description}`);
    }
    return KETTLE_CODES.listed;
  }

  const log = loggerFor(program, flags);
  const began = Date.now();
  log.write('Minimal', 'Start of run.');
  const run = {
    parameters: flags.parameters,
    arguments: flags.arguments,
    options: { repositoryRoot },
    log,
    signal: interruptionSignal(),
  };
  const { failure, started, transformations } = await withTelemetry(() => runFile(file, run));
  for (const step of transformations.flatMap(({ metrics }) => metrics)) {
    const counts = `I=${step.input}, O=${step.output}, R=${step.read}, W=${step.written}`;
    const message = `Finished processing (${counts}, U=${step.updated}, E=${step.errors})`;
    log.about(`${step.step}.${step.copy}`).basic(message);
  }
  log.write('Minimal', 'Finished!');
  log.write(
    'Minimal',
    `Processing ended after ${Math.round((Date.now() - began) / 1000)} seconds.`,
  );
  if (!failure) return 0;
  return program === 'Pan' && !started ? KETTLE_CODES.notInitialised : EXIT_CODES[failure.code];
}

function loggerFor(program: Program, { values }: KettleFlags): Logger {
  const { level = 'Basic', logfile = values.log } = values;
  const known = parseLogLevel(level) ?? usage(`-level cannot be "${level}"`);
  const file = logfile ? fs.openSync(logfile, 'a') : undefined;
  const sink: LogSink = (record) => {
    logToConsole(record);
    if (file !== undefined) fs.writeSync(file, formatLogRecord(record));
  };
  return new Logger(sink, known, program);
}
