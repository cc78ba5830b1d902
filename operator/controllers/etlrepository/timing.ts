import type { EtlRepository } from '../../api/etlrepository.js';
import { ANNOTATIONS } from '../../api/names.js';

const INTERVAL_SECONDS = { git: 300, flux: 30 };
const FIRST_RETRY_SECONDS = 10;

/** What people have asked of the next poll. */
export function demandsOf({ metadata: { generation, annotations = {} } }: EtlRepository) {
  return {
    generation,
    request: annotations[ANNOTATIONS.poll],
    accept: annotations[ANNOTATIONS.accept],
  };
}

/** Whether the spec or an annotation has changed since the last poll began. */
export function awaitsPoll(repository: EtlRepository): boolean {
  const { lastPoll } = repository.status;
  const { generation, request, accept } = demandsOf(repository);
  if (repository.spec.suspend) return false;
  return (
    lastPoll?.generation !== generation ||
    lastPoll.request !== request ||
    lastPoll.accept !== accept
  );
}

export function nextPollAt(repository: EtlRepository): number {
  const { spec, status } = repository;
  const lostAt = status.run?.bundleLostAt;
  // While it is suspended, it polls only to fetch a lost commit again.
  if (spec.suspend && !(lostAt && spec.git)) return Infinity;
  if (!status.lastPoll || awaitsPoll(repository)) return 0;
  const { finishedAt, failures } = status.lastPoll;
  if (lostAt && lostAt >= finishedAt) return 0;
  const interval = spec.intervalSeconds ?? INTERVAL_SECONDS[spec.flux ? 'flux' : 'git'];
  const backOff = failures ? FIRST_RETRY_SECONDS * 2 ** (failures - 1) : Infinity;
  return Date.parse(finishedAt) + Math.min(interval, backOff) * 1000;
}
