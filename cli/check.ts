import { Option, type Command } from 'commander';
import { EXIT_CODES } from './exit-codes.js';
import { addEnvironmentFlags, toRunOptions, type RunFlags } from './run-flags.js';

export function addCheckVerb(program: Command): void {
  const format = new Option('--format <format>', 'how to print the findings');
  const command = program
    .command('check')
    .description("say what can run, and warn of Kettle's traps; it runs and connects to nothing")
    .argument(
      '<paths...>',
      'files, or folders to search; or manifests (.yaml, or - for standard input)',
    )
    .option('--source <folder>', 'with manifests: the folder that stands for their source tree')
    .addOption(format.choices(['text', 'json']).default('text'));
  addEnvironmentFlags(command).action(check);
}

export type CheckFlags = RunFlags & { format: string; source?: string };

async function check(paths: string[], flags: CheckFlags): Promise<void> {
  if (flags.source !== undefined || paths.some((one) => /^-$|\.ya?ml$/i.test(one))) {
    const { checkManifests } = await import('./manifests/check.js');
    if (!(await checkManifests(paths, flags))) process.exitCode = EXIT_CODES.Failed;
    return;
  }
  const { checkPaths } = await import('../runner/check/check.js');
  const { formatCheckReport } = await import('../runner/check/format.js');
  const report = await checkPaths(paths, { options: toRunOptions(flags), variables: flags.param });
  console.log(
    flags.format === 'json' ? JSON.stringify(report, null, 2) : formatCheckReport(report),
  );
  if (!report.files.every((file) => file.runnable)) process.exitCode = EXIT_CODES.Failed;
}
