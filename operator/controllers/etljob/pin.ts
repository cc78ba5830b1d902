import { ETL_REPOSITORIES, type EtlRepository } from '../../api/etlrepository.js';
import type { Pin } from '../../api/source.js';
import { bundleStoreOf, hasCurrentBundle } from '../etlrepository/bundles.js';
import { awaitsPoll } from '../etlrepository/timing.js';
import type { Pass } from './pass.js';

const RECHECK_MS = 2000;

/** The repository's last good commit. Without one, the run waits and says why. */
export async function pinCommit(pass: Pass, name: string): Promise<Pin | undefined> {
  const { client, broker } = pass.services;
  const wait = (state: string) => {
    const message = `The EtlRepository ${name} ${state}`;
    pass.waiting ??= { reason: 'WaitingForRepository', message };
    pass.wakeBy(pass.now + RECHECK_MS);
    return undefined;
  };
  const repositories = client.collection<EtlRepository>(ETL_REPOSITORIES, pass.namespace);
  const repository = await repositories.get(name);
  if (!repository || repository.metadata.deletionTimestamp) return wait('does not exist');
  // One `kubectl apply` may bring both a new tag and a new run.
  if (awaitsPoll(repository)) return wait('is being polled');
  const { current, message } = repository.status;
  if (!current || !(await hasCurrentBundle(broker, repository))) {
    return wait(`has no commit at hand: ${message}`);
  }
  return { store: bundleStoreOf(repository), digest: current.digest, commit: current.commit };
}
