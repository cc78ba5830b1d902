import fs from 'node:fs/promises';
import { Option, type Command } from 'commander';
import { Logger, logToConsole, type LogSink } from '../runner/telemetry/log.js';
import { withTelemetry } from '../runner/telemetry/telemetry.js';
import { EXIT_CODES } from './exit-codes.js';
import { interruptionSignal } from './interruption.js';
import { LiveView } from './live-view.js';
import { formatMetricsTable } from './metrics-table.js';
import { addRunFlags, toRunOptions, type RunFlags } from './run-flags.js';

const CAPTURED_ROWS = 2000;

interface Flags extends RunFlags {
  capture?: string;
  logFormat: 'text' | 'json';
}

export function addRunVerb(program: Command): void {
  const command = program
    .command('run')
    .description('run a job (.kjb) or a transformation (.ktr) here')
    .argument('<file>')
    .argument('[arguments...]', "Kettle's positional arguments");
  const logFormat = new Option('--log-format <format>', "Kettle's lines, or one object a line");
  addRunFlags(command)
    .option('--capture <out.json>', `save the first ${CAPTURED_ROWS} rows of each step`)
    .addOption(logFormat.choices(['text', 'json']).default('text'))
    .action((file: string, args: string[], flags: Flags) =>
      withTelemetry(() => run(file, args, flags)),
    );
}

const logAsJson: LogSink = (record) => {
  console.log(JSON.stringify({ ...record, time: new Date(record.time) }));
};

async function run(file: string, args: string[], flags: Flags): Promise<void> {
  const { runFile } = await import('../runner/local/run-file.js');
  const isJson = flags.logFormat === 'json';
  const view = process.stdout.isTTY && !isJson ? new LiveView(process.stdout) : undefined;
  const sink = isJson ? logAsJson : logToConsole;
  const log = new Logger(view?.above(sink) ?? sink, flags.level);
  const outcome = await runFile(file, {
    parameters: flags.param,
    arguments: args,
    options: toRunOptions(flags),
    natsUrl: flags.nats,
    captureRows: flags.capture ? CAPTURED_ROWS : undefined,
    log,
    signal: interruptionSignal(),
    onProgress: (metrics) => view?.update(metrics),
  }).finally(() => view?.erase());
  if (flags.capture) {
    const { formatCaptures } = await import('../runner/local/capture-format.js');
    await fs.writeFile(flags.capture, formatCaptures(outcome.captures, CAPTURED_ROWS));
  }
  if (isJson) {
    const { failure, transformations } = outcome;
    console.log(JSON.stringify({ succeeded: !failure, failure, transformations }));
  } else if (log.shows('Minimal')) {
    for (const { name, metrics } of outcome.transformations) {
      console.log(`\n${formatMetricsTable(name, metrics)}`);
    }
  }
  process.exitCode = outcome.failure ? EXIT_CODES[outcome.failure.code] : 0;
}
