import fs from 'node:fs/promises';
import path from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { describeFailure, failed, fromFailure, toFailure } from '../../errors.js';
import { loadTransformation, type TransformationModel } from '../../kettle/transformation.js';
import type { Batch } from '../../rows/batch.js';
import { plainRows } from '../../rows/plain-cells.js';
import { storeRows } from '../../rows/stored-rows.js';
import { findStep } from '../../steps/registry.js';
import { Logger } from '../../telemetry/log.js';
import { LayoutInference } from '../../transformation/layouts.js';
import type { TransformationRequest } from '../../transformation/outcome.js';
import { prepareStep, transformationVariables } from '../../transformation/prepare.js';
import { capturedStep, type CapturedStep } from '../capture-format.js';
import { requireRunningStep, runExcerpt } from '../excerpt.js';
import { localRequest } from '../request.js';
import { formatLines, readDataFile } from './data-file.js';
import { readTestFile, type GoldenTest } from './test-file.js';

const MOST_ROWS = 100_000;

export interface TestResult {
  file: string;
  seconds: number;
  /** A diff or an error; absent if the test passed. */
  problem?: string;
}

/** With `update`, the expected files are rewritten from the result. */
export async function runGoldenTest(file: string, update: boolean): Promise<TestResult> {
  const began = performance.now();
  const problem = await findProblem(file, update).catch((error) =>
    describeFailure(toFailure(error)),
  );
  return { file, seconds: (performance.now() - began) / 1000, problem };
}

async function findProblem(file: string, update: boolean): Promise<string | undefined> {
  const test = await readTestFile(file);
  const beside = (name: string) => path.join(path.dirname(file), name);
  const results = await runSteps(test, beside);
  let diffs = '';
  for (const [step, name] of Object.entries(test.expected)) {
    const actual = textOf(results(step), test.order);
    if (update) await fs.writeFile(beside(name), actual);
    const stored = storeRows(await readDataFile(beside(name)));
    const expected = textOf({ fields: [...stored.fields], rows: plainRows(stored) }, test.order);
    if (expected === actual) continue;
    const patch = createTwoFilesPatch(name, `step "${step}"`, expected, actual);
    diffs += patch.slice(patch.indexOf('---'));
  }
  return diffs || undefined;
}

function textOf(table: Pick<CapturedStep, 'fields' | 'rows'>, order: GoldenTest['order']): string {
  if (table.rows.length === 0) return '';
  const [header, ...rows] = formatLines(table);
  return `${[header, ...(order === 'any' ? rows.sort() : rows)].join('\n')}\n`;
}

async function runSteps(test: GoldenTest, beside: (name: string) => string) {
  const options = { pinnedClock: test.clock === undefined ? undefined : Date.parse(test.clock) };
  const request = localRequest(beside(test.transformation), { ...test, options });
  Object.assign(request.variables, test.variables);
  const model = await loadTransformation(request.file);
  const sources = new Map<string, Batch>();
  for (const [step, name] of Object.entries(test.inputs)) {
    const own = requireRunningStep(model, step).name;
    sources.set(own, await readDataFile(beside(name), await layoutOf(own, model, request)));
  }
  const { failure, captures } = await runExcerpt(
    { model, sources, wanted: Object.keys(test.expected), writers: 'skip' },
    { ...request, captureRows: MOST_ROWS },
    { log: new Logger(() => {}, 'Nothing') },
  );
  if (failure) throw fromFailure(failure);
  return (step: string): CapturedStep => {
    const result = capturedStep(captures, requireRunningStep(model, step).name, MOST_ROWS);
    if (result.rowCount <= MOST_ROWS) return result;
    throw failed(`it wrote ${result.rowCount} rows, and a test compares ${MOST_ROWS}`, { step });
  };
}

/** The fields that a replaced step declares. Its type need not be supported. */
async function layoutOf(name: string, model: TransformationModel, request: TransformationRequest) {
  const variables = transformationVariables(model, request);
  const prepared = await Promise.allSettled(
    model.steps.map((step) => prepareStep(step, model, variables, request.options, findStep)),
  );
  const steps = prepared.flatMap((one) => (one.status === 'fulfilled' ? one.value : []));
  return new LayoutInference(steps, model.hops, variables).outputOf(name);
}
