import fs from 'node:fs/promises';
import type { Command } from 'commander';
import { SamovarError } from '../runner/errors.js';
import { EXIT_CODES } from './exit-codes.js';

export function addTestVerb(program: Command): void {
  program
    .command('test')
    .description("run a repository's golden-data tests (*.ktest.yaml)")
    .argument('[folder]', 'where to look, or one test file', '.')
    .option('--update', 'rewrite the expected files from the results')
    .option('--junit <out.xml>', 'write a JUnit report')
    .action(test);
}

async function test(folder: string, flags: { update?: boolean; junit?: string }): Promise<void> {
  const { findTestFiles } = await import('../runner/local/golden/test-file.js');
  const { runGoldenTest } = await import('../runner/local/golden/run-test.js');
  const { formatJunit } = await import('../runner/local/golden/junit.js');
  const files = await findTestFiles(folder);
  if (files.length === 0) throw new SamovarError('Usage', `${folder} holds no *.ktest.yaml file`);
  const results = [];
  for (const file of files) {
    const result = await runGoldenTest(file, flags.update ?? false);
    console.log(result.problem ? `FAIL ${file}\n${result.problem}` : `ok   ${file}`);
    results.push(result);
  }
  if (flags.junit) await fs.writeFile(flags.junit, formatJunit(results));
  const failures = results.filter((result) => result.problem).length;
  console.log(`${results.length - failures} passed, ${failures} failed`);
  if (failures > 0) process.exitCode = EXIT_CODES.Failed;
}
