import { Option, type Command } from 'commander';
import type { LogFlags } from './cluster/logs.js';
import type { RequestFlags } from './cluster/requests.js';
import type { UiFlags } from './cluster/ui.js';
import type { ManifestFlags } from './manifests/generate.js';
import { NAMESPACE_FLAG } from './namespace-flag.js';
import { collectPair } from './run-flags.js';
import { wholeNumber } from './whole-number.js';

function verbOnEtlJob(program: Command, verb: string, description: string): Command {
  return program
    .command(verb)
    .description(description)
    .argument('<name>', 'an EtlJob')
    .option(...NAMESPACE_FLAG);
}

function addStatusVerb(program: Command): void {
  verbOnEtlJob(
    program,
    'status',
    "show an EtlJob's latest run: entries, steps and variables",
  ).action(async (name: string, flags: { namespace?: string }) => {
    const { showStatus } = await import('./cluster/status.js');
    await showStatus(name, flags.namespace);
  });
}

function addLogsVerb(program: Command): void {
  const archive = new Option('--archive', "read it from S3, with this machine's AWS settings");
  verbOnEtlJob(program, 'logs', "print the log of all the pods of an EtlJob's latest run")
    .option('-f, --follow', 'go on until the run ends')
    .addOption(archive.conflicts('follow'))
    .action(async (name: string, flags: LogFlags) => {
      const { showLogs } = await import('./cluster/logs.js');
      await showLogs(name, flags);
    });
}

function addRetryVerb(program: Command): void {
  verbOnEtlJob(program, 'retry', 'resume a failed run at the entry that failed')
    .option('--wait', 'follow the run, and exit with its result')
    .action(async (name: string, flags: RequestFlags) => {
      const { retry } = await import('./cluster/requests.js');
      await retry(name, flags);
    });
}

function addStopVerb(program: Command): void {
  verbOnEtlJob(program, 'stop', 'end a run; it can be resumed with retry')
    .option('--wait', 'wait until it has ended')
    .action(async (name: string, flags: RequestFlags) => {
      const { stop } = await import('./cluster/requests.js');
      await stop(name, flags);
    });
}

function addUiVerb(program: Command): void {
  program
    .command('ui')
    .description('serve a read-only dashboard of runs, schedules and repositories')
    .option(...NAMESPACE_FLAG)
    .addOption(new Option('-A, --all-namespaces', 'show the whole cluster').conflicts('namespace'))
    .option('--port <port>', '0 for any that is free', wholeNumber, 8642)
    .option('--address <address>', 'where it listens', '127.0.0.1')
    .option('--allow-host <names...>', 'host names to answer to, beside localhost')
    .action(async (flags: UiFlags) => {
      const { serveUi } = await import('./cluster/ui.js');
      await serveUi(flags);
    });
}

function addManifestVerb(program: Command): void {
  program
    .command('manifest')
    .description('print an EtlJob or EtlSchedule for a file, with Secrets to fill in')
    .argument('<file>', 'a .kjb or .ktr')
    .option('--name <name>', "default: made from the file's")
    .option('--param <KEY=VALUE>', 'a value for a declared parameter', collectPair)
    .addOption(
      new Option('--repository <name>', 'take the files from this EtlRepository').conflicts([
        'git',
        'ref',
      ]),
    )
    .option('--git <url>', 'take the files from Git, and not from a ConfigMap')
    .option('--ref <ref>', 'with --git: a branch, tag or commit')
    .option('--root <folder>', 'the root of the source tree')
    .option('--schedule <cron>', 'make an EtlSchedule')
    .option('--time-zone <zone>', 'of the schedule and the run; default: UTC')
    .option(
      '--time-param <KEY=[OFFSET:]MASK>',
      'a parameter from the scheduled time, such as DAY=-1d:yyyy-MM-dd',
      collectPair,
    )
    .option('--map-path <PREFIX=FOLDER>', 'read a prefix such as C:\\etl as a folder', collectPair)
    .option('--repository-root <folder>', 'where references by repository name are looked up')
    .action(async (file: string, flags: ManifestFlags) => {
      const { generateManifest } = await import('./manifests/generate.js');
      process.stdout.write(await generateManifest(file, flags));
    });
}

export const CLUSTER_VERBS = [
  addManifestVerb,
  addStatusVerb,
  addLogsVerb,
  addRetryVerb,
  addStopVerb,
  addUiVerb,
];
