import fs from 'node:fs/promises';
import type { Command } from 'commander';
import { Logger, logToConsole } from '../runner/telemetry/log.js';
import { EXIT_CODES } from './exit-codes.js';
import { interruptionSignal } from './interruption.js';
import { formatMetricsTable } from './metrics-table.js';
import { addRunFlags, toRunOptions, type RunFlags } from './run-flags.js';

const CAPTURED_ROWS = 2000;

export function addRunVerb(program: Command): void {
  const command = program
    .command('run')
    .description('run a job (.kjb) or a transformation (.ktr) here')
    .argument('<file>')
    .argument('[arguments...]', "Kettle's positional arguments");
  addRunFlags(command)
    .option('--capture <out.json>', `save the first ${CAPTURED_ROWS} rows of each step`)
    .action(run);
}

async function run(file: string, args: string[], flags: RunFlags & { capture?: string }) {
  const { runFile } = await import('../runner/local/run-file.js');
  const log = new Logger(logToConsole, flags.level);
  const outcome = await runFile(file, {
    parameters: flags.param,
    arguments: args,
    options: toRunOptions(flags),
    natsUrl: flags.nats,
    captureRows: flags.capture ? CAPTURED_ROWS : undefined,
    log,
    signal: interruptionSignal(),
  });
  if (flags.capture) {
    const { formatCaptures } = await import('./capture-format.js');
    await fs.writeFile(flags.capture, formatCaptures(outcome.captures, CAPTURED_ROWS));
  }
  if (log.shows('Minimal')) {
    for (const { name, metrics } of outcome.transformations) {
      console.log(`\n${formatMetricsTable(name, metrics)}`);
    }
  }
  process.exitCode = outcome.failure ? EXIT_CODES[outcome.failure.code] : 0;
}
