import { toFailure } from '../../errors.js';
import { findStep } from '../../steps/registry.js';
import { Logger } from '../../telemetry/log.js';
import { emptyReport, type FragmentReport } from '../../transformation/outcome.js';
import { runFragment, type Host } from '../../transformation/run.js';
import type { FragmentLink, Stop } from '../../transport/link.js';
import type { News, Work } from './messages.js';

/** Runs a fragment for a supervisor, which hears its log and its progress. It never throws. */
export async function serveFragment(
  { request, plan, level }: Work,
  fragment: number,
  link: FragmentLink,
  tell: (news: News) => void,
): Promise<FragmentReport> {
  const host: Host = {
    findStep,
    log: new Logger((record) => tell({ kind: 'log', record }), level),
    onProgress: (metrics) => tell({ kind: 'progress', fragment, metrics }),
  };
  try {
    return await runFragment(request, plan, fragment, link, host);
  } catch (error) {
    const stop: Stop = { kind: 'error', failure: toFailure(error, { file: request.file }) };
    link.announceStop(stop);
    return emptyReport(stop);
  }
}
