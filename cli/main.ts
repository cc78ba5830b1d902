#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { describeFailure, toFailure } from '../runner/errors.js';
import { addCheckVerb } from './check.js';
import { addDropInVerbs } from './drop-in.js';
import { EXIT_CODES } from './exit-codes.js';
import { addGraphVerb } from './graph.js';
import { addPlanVerb } from './plan.js';
import { addPreviewVerb } from './preview.js';
import { addOperatorVerb } from './operator.js';
import { addPodVerb } from './pod.js';
import { addRunVerb } from './run.js';
import { addTestVerb } from './test.js';
import { CLUSTER_VERBS } from './cluster-verbs.js';
import { SCHEDULE_VERBS } from './schedule-verbs.js';
import { VERSION } from './version.js';

const program = new Command('samovar')
  .description('Runs Pentaho Kettle jobs and transformations, unchanged.')
  .version(VERSION, '--version')
  .enablePositionalOptions()
  .exitOverride();

addRunVerb(program);
addCheckVerb(program);
addPreviewVerb(program);
addPlanVerb(program);
addGraphVerb(program);
addTestVerb(program);
addDropInVerbs(program);
for (const addVerb of [...SCHEDULE_VERBS, ...CLUSTER_VERBS]) addVerb(program);
addOperatorVerb(program);
addPodVerb(program);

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
