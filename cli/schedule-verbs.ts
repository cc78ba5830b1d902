import { InvalidArgumentError, Option, type Command } from 'commander';
import { addImportVerb } from './import.js';
import { NAMESPACE_FLAG } from './namespace-flag.js';
import { collectPair } from './run-flags.js';
import type { BackfillFlags } from './schedules/backfill.js';
import type { SubmitFlags } from './schedules/submit.js';

function addSubmitVerb(program: Command): void {
  const ofTemplate = (flags: string, description: string) =>
    new Option(flags, `with a template: ${description}`).conflicts('schedule');
  program
    .command('submit')
    .description('create an EtlJob from a template or a schedule; one tick is one run')
    .argument('[template]', 'a file with an EtlJob')
    .option('--schedule <name>', 'use this EtlSchedule instead of a file')
    .option('--at <time>', 'the scheduled time, as 2024-06-01 or 2024-06-01T02:30 in local time')
    .addOption(new Option('--job-name <name>', "take it from a CronJob's Job").conflicts('at'))
    .option('--wait', 'follow the run, and exit with its result')
    .option('--again', 'run it even if that time has had its run')
    .option('--param <KEY=VALUE>', 'a value for a declared parameter', collectPair)
    .addOption(
      ofTemplate(
        '--time-param <KEY=[OFFSET:]MASK>',
        'a parameter from the scheduled time, such as DAY=-1d:yyyy-MM-dd',
      ).argParser(collectPair),
    )
    .addOption(ofTemplate('--time-zone <zone>', "default: the template's, or UTC"))
    .addOption(ofTemplate('--daily', 'name the run by its local date alone'))
    .addOption(ofTemplate('--pin-clock', 'steps and scripts see the scheduled time as now'))
    .option(...NAMESPACE_FLAG)
    .action(async (template: string | undefined, flags: SubmitFlags) => {
      const { submit } = await import('./schedules/submit.js');
      process.exitCode = await submit(template, flags);
    });
}

function addBackfillVerb(program: Command): void {
  program
    .command('backfill')
    .description("run a schedule's past ticks, but for those that succeeded")
    .argument('<schedule>', 'an EtlSchedule')
    .requiredOption('--from <day>', 'the first day on which it was to fire, as 2024-06-01')
    .requiredOption('--to <day>', 'the last')
    .option('--parallel <count>', 'how many runs at once', fromOneToHundred, 1)
    .option('--force', "run it even if its SQL reads the database's clock")
    .option('--again', 'also run the ticks that succeeded')
    .option(...NAMESPACE_FLAG)
    .action(async (schedule: string, flags: BackfillFlags) => {
      const { backfill } = await import('./schedules/backfill.js');
      process.exitCode = await backfill(schedule, flags);
    });
}

function fromOneToHundred(word: string): number {
  if (!/^([1-9]\d?|100)$/.test(word)) throw new InvalidArgumentError('It must be from 1 to 100.');
  return Number(word);
}

function addNotifyVerb(program: Command): void {
  program
    .command('notify', { hidden: true })
    .description('what the pod of a webhook notice runs')
    .action(async () => {
      const { postNotice } = await import('../operator/notices/post.js');
      const { NOTICE_VARIABLES } = await import('../operator/notices/webhook-notice.js');
      const { [NOTICE_VARIABLES.url]: url = '', [NOTICE_VARIABLES.body]: body = '' } = process.env;
      await postNotice(url, body);
    });
}

export const SCHEDULE_VERBS = [addSubmitVerb, addBackfillVerb, addImportVerb, addNotifyVerb];
