import type { Command } from 'commander';
import type { PodTask } from '../runner/pod/session.js';
import { withTelemetry } from '../runner/telemetry/telemetry.js';
import { interruptionSignal } from './interruption.js';

export function addPodVerb(program: Command): void {
  program
    .command('pod', { hidden: true })
    .description('do the work that the operator made this pod for')
    .requiredOption('--name <pod>')
    .requiredOption('--run <id>')
    .requiredOption('--attempt <id>')
    .option('--fragment <number>', "run one fragment of the attempt's transformation", Number)
    .option('--shared', 'then wait for further attempts')
    .action(async (task: PodTask) => {
      const signal = interruptionSignal();
      const { servePod } = await import('../runner/pod/serve.js');
      const isClean = await withTelemetry(() => servePod(task, signal));
      // Nothing that a script left open may keep the pod alive.
      process.stdout.write('', () => process.exit(isClean ? 0 : 1));
    });
}
