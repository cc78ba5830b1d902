import type { StepMetrics } from '../runner/transformation/outcome.js';
import { formatTable } from './table.js';

const COUNTERS = ['read', 'written', 'input', 'output', 'updated', 'rejected', 'errors'] as const;

type Counts = Pick<StepMetrics, 'step' | 'copy' | 'seconds' | (typeof COUNTERS)[number]>;

export function formatMetricsTable(title: string, metrics: Counts[]): string {
  const rows = metrics.map((step) => [
    step.step,
    String(step.copy),
    ...COUNTERS.map((counter) => String(step[counter])),
    step.seconds.toFixed(1),
  ]);
  return formatTable([[title, 'copy', ...COUNTERS, 'seconds'], ...rows], 'right');
}
