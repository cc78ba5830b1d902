#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { describeFailure, toFailure } from '../runner/errors.js';
import { EXIT_CODES } from './exit-codes.js';
import { addRunVerb } from './run.js';

const program = new Command('samovar')
  .description('Runs Pentaho Kettle jobs and transformations, unchanged.')
  .exitOverride();

addRunVerb(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_CODES.Usage;
  } else {
    const failure = toFailure(error);
    console.error(`samovar: ${describeFailure(failure)}`);
    process.exitCode = EXIT_CODES[failure.code];
  }
}
