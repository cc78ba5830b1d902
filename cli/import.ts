import { Option, type Command } from 'commander';
import type { CrontabFlags } from './import/crontab/import.js';
import type { RepositoryFlags } from './import/repository.js';

const FORCE = ['--force', 'replace files that exist'] as const;

export function addImportVerb(program: Command): void {
  const verb = program.command('import').description('convert a crontab or a repository export');
  verb
    .command('crontab')
    .description('turn pan.sh and kitchen.sh lines into suspended EtlSchedules; it runs nothing')
    .argument('<file>', 'what `crontab -l` prints')
    .option('--out <folder>', 'where the Kustomize base goes', 'schedules')
    .option('--time-zone <zone>', "the old server's", 'UTC')
    .option('--system', 'each line names a user, as in /etc/crontab')
    .option('--root <folder>', "the old server's folder that becomes the source tree")
    .option('--repository <name>', 'the source is this EtlRepository', 'etl')
    .addOption(
      new Option('--git <url>', 'the source is this Git repository').conflicts('repository'),
    )
    .addOption(
      new Option('--config-map <name>', 'the source is this ConfigMap').conflicts([
        'repository',
        'git',
      ]),
    )
    .option('--kettle-properties <secret>', 'a Secret with the key kettle.properties')
    .option('--webhook <url>', 'where notices of bad runs go')
    .addOption(
      new Option('--webhook-secret <secret>', 'a Secret with that URL in the key url').conflicts(
        'webhook',
      ),
    )
    .option(...FORCE)
    .action(async (file: string, flags: CrontabFlags) => {
      const { importCrontab } = await import('./import/crontab/import.js');
      process.exitCode = importCrontab(file, flags);
    });
  verb
    .command('repository')
    .description("unpack an export of Kettle's repository into .kjb and .ktr files")
    .argument('<export>', 'an XML file from Spoon, or from -exprep')
    .option('--out <folder>', 'where the files go', 'repository')
    .option(...FORCE)
    .action(async (file: string, flags: RepositoryFlags) => {
      const { importRepository } = await import('./import/repository.js');
      importRepository(file, flags);
    });
}
