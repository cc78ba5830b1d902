import { fromFailure } from '../errors.js';
import { loadTransformation } from '../kettle/transformation.js';
import type { Host } from '../transformation/run.js';
import type { ChildRequest } from '../transformation/step.js';
import { capturedStep, type CapturedStep } from './capture-format.js';
import { requireRunningStep, runExcerpt, type Excerpt } from './excerpt.js';
import { localRequest, type Given } from './request.js';

export interface Preview extends Given, Pick<Host, 'log' | 'signal'>, Pick<Excerpt, 'writers'> {
  step: string;
  rows: number;
}

/** Runs only what is upstream of a step, and only until the step has written enough rows. */
export async function previewStep(file: string, preview: Preview): Promise<CapturedStep> {
  const request = localRequest(file, preview);
  const model = await loadTransformation(request.file);
  const { name } = requireRunningStep(model, preview.step);
  let seen = 0;
  const onRows: ChildRequest['onRows'] = (step, batch, run) => {
    if (step === name && (seen += batch.length) >= preview.rows) run.stop('abort');
  };
  const { failure, captures } = await runExcerpt(
    { model, wanted: [name], writers: preview.writers },
    { ...request, onRows, captureRows: preview.rows },
    { log: preview.log, signal: preview.signal },
  );
  if (failure) throw fromFailure(failure);
  return capturedStep(captures, name, preview.rows);
}
