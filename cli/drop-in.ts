import type { Command } from 'commander';

export function addDropInVerbs(program: Command): void {
  for (const name of ['Pan', 'Kitchen'] as const) {
    withKettleFlags(program.command(name.toLowerCase()))
      .description(`stand in for ${name.toLowerCase()}.sh, with its flags and exit codes`)
      .action(async (words: string[]) => {
        const { executeAs } = await import('./drop-in/execute.js');
        process.exitCode = await executeAs(name, words);
      });
  }
  withKettleFlags(program.command('encr'))
    .description('obfuscate a password: encr -kettle PASSWORD, or encr -carte PASSWORD')
    .action(async (words: string[]) => {
      const { obfuscate } = await import('./drop-in/encr.js');
      console.log(obfuscate(words));
    });
}

/** Kettle's flags follow no convention, so the words are passed on as they are. */
function withKettleFlags(command: Command): Command {
  return command.argument('[flags...]').allowUnknownOption().helpOption('--help');
}
