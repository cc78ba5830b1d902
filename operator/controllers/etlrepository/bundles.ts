import type { Broker } from '../../../runner/transport/control/broker.js';
import { OBJECT_NAMES } from '../../../runner/transport/control/run-objects.js';
import { ETL_JOBS, type EtlJob } from '../../api/etljob.js';
import type { EtlRepository } from '../../api/etlrepository.js';
import { runPrefix } from '../etljob/snapshot.js';
import type { RepositoryPass } from './pass.js';

export function bundleStoreOf(repository: EtlRepository): string {
  return `${runPrefix(repository)}bundles`;
}

async function bundlesOf(broker: Broker, repository: EtlRepository) {
  return (await broker.storeOf(repository.metadata.namespace, bundleStoreOf(repository))).objects;
}

export async function hasCurrentBundle(broker: Broker, repository: EtlRepository) {
  const { current } = repository.status;
  if (!current) return false;
  return (await bundlesOf(broker, repository)).has(OBJECT_NAMES.bundle(current.digest));
}

export async function noteLostBundle(pass: RepositoryPass): Promise<void> {
  const { record, status, context } = pass;
  if (!status.current || (await hasCurrentBundle(context.broker, pass.draft))) {
    record.bundleLostAt = undefined;
  } else if (!record.bundleLostAt) {
    record.bundleLostAt = pass.timestamp;
    pass.tell('Warning', 'BundleLost', `NATS no longer has commit ${status.current.commit}`);
  }
}

/** A run copies its bundle as it is prepared, so it needs the repository's only until then. */
export async function collectBundles(pass: RepositoryPass): Promise<void> {
  const { client, broker } = pass.context;
  const bundles = await bundlesOf(broker, pass.repository);
  const unused = new Set(await bundles.names());
  const keep = (digest?: string) => digest && unused.delete(OBJECT_NAMES.bundle(digest));
  keep(pass.status.current?.digest);
  keep(pass.record.previousDigest);
  if (unused.size === 0) return;
  for await (const { items } of client.collection<EtlJob>(ETL_JOBS, pass.namespace).pages()) {
    for (const { run } of items.map(({ status }) => status)) {
      if (run && !run.state && !run.abandoned) keep(run.pin?.digest);
    }
  }
  for (const name of unused) await bundles.delete(name);
}
