import { InvalidArgumentError, type Command } from 'commander';
import { Logger, formatLogRecord, type LogSink } from '../runner/telemetry/log.js';
import { interruptionSignal } from './interruption.js';
import { addEnvironmentFlags, toRunOptions, type RunFlags } from './run-flags.js';
import { formatTable } from './table.js';

interface PreviewFlags extends RunFlags {
  step: string;
  rows: number;
  skipWriters?: boolean;
}

export function addPreviewVerb(program: Command): void {
  const command = program
    .command('preview')
    .description("print a step's first rows, running only what is upstream of it")
    .argument('<file.ktr>')
    .argument('[arguments...]', "Kettle's positional arguments")
    .requiredOption('--step <name>', 'the step whose rows to show')
    .option('--rows <count>', 'how many rows', readCount, 20)
    .option('--skip-writers', 'pass rows through steps that would write, instead of refusing');
  addEnvironmentFlags(command).action(preview);
}

function readCount(word: string): number {
  if (!/^[1-9]\d{0,4}$/.test(word)) throw new InvalidArgumentError('It must be 1 to 99999.');
  return Number(word);
}

/** A failure is printed once, by the caller. */
const logWarnings: LogSink = (record) => {
  if (record.level !== 'Error') process.stderr.write(formatLogRecord(record));
};

async function preview(file: string, args: string[], flags: PreviewFlags): Promise<void> {
  const { previewStep } = await import('../runner/local/preview.js');
  const { fields, rows } = await previewStep(file, {
    step: flags.step,
    rows: flags.rows,
    writers: flags.skipWriters ? 'skip' : 'refuse',
    parameters: flags.param,
    arguments: args,
    options: toRunOptions(flags),
    log: new Logger(logWarnings, 'Minimal'),
    signal: interruptionSignal(),
  });
  if (rows.length === 0) return console.log('The step wrote no rows.');
  const heading = [fields.map((field) => field.name), fields.map((field) => field.type)];
  const cells = rows.map((row) => row.map((cell) => String(cell ?? '<null>')));
  console.log(formatTable([...heading, ...cells], 'left'));
}
