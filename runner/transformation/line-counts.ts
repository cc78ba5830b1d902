import { sameName, type TransformationModel } from '../kettle/transformation.js';
import type { StepMetrics } from './outcome.js';

/** Each count, with the tag that named its step before Kettle 4. */
const OLD_TAGS = {
  read: 'read',
  written: 'write',
  input: 'input',
  output: 'output',
  updated: 'update',
  rejected: 'rejected',
} as const;

type Counts = Partial<Record<keyof typeof OLD_TAGS, number>>;

/** A transformation's result counts only the steps that its log settings name. */
export function lineCounts({ element }: TransformationModel, metrics: StepMetrics[]): Counts {
  const fields = element.all('info/log/trans-log-table/field');
  const counts: Counts = {};
  for (const name of Object.keys(OLD_TAGS) as (keyof typeof OLD_TAGS)[]) {
    const field = fields.find((one) => sameName(one.text('id'), `LINES_${name}`));
    const subject = field?.text('subject') || element.text(`info/log/${OLD_TAGS[name]}`);
    const copies = metrics.filter(({ step }) => step === subject);
    if (copies.length > 0) counts[name] = copies.reduce((sum, copy) => sum + copy[name], 0);
  }
  return counts;
}
