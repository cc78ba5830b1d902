import { Option, type Command } from 'commander';
import { EXIT_CODES } from './exit-codes.js';
import { addEnvironmentFlags, toRunOptions, type RunFlags } from './run-flags.js';

export function addCheckVerb(program: Command): void {
  const format = new Option('--format <format>', 'how to print the findings');
  const command = program
    .command('check')
    .description("say what can run, and warn of Kettle's traps; it runs and connects to nothing")
    .argument('<paths...>', 'files, or folders to search')
    .addOption(format.choices(['text', 'json']).default('text'));
  addEnvironmentFlags(command).action(check);
}

async function check(paths: string[], flags: RunFlags & { format: string }): Promise<void> {
  const { checkPaths } = await import('../runner/check/check.js');
  const { formatCheckReport } = await import('../runner/check/format.js');
  const report = await checkPaths(paths, { options: toRunOptions(flags), variables: flags.param });
  console.log(
    flags.format === 'json' ? JSON.stringify(report, null, 2) : formatCheckReport(report),
  );
  if (!report.files.every((file) => file.runnable)) process.exitCode = EXIT_CODES.Failed;
}
