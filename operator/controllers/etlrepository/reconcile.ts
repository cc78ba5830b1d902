import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../runner/errors.js';
import { ETL_REPOSITORIES, type EtlRepository } from '../../api/etlrepository.js';
import { emitEvent } from '../../kube/events.js';
import { noteLostBundle } from './bundles.js';
import { removeLeftovers } from './clean-up.js';
import { RepositoryPass } from './pass.js';
import { beginPoll, observePoll } from './poll.js';
import { summarise } from './summary.js';

/** They decide, and change only the status. What they create is harmless if it is never used. */
const PHASES: ((pass: RepositoryPass) => void | Promise<void>)[] = [
  observePoll,
  noteLostBundle,
  beginPoll,
  summarise,
];

export async function reconcile(pass: RepositoryPass): Promise<void> {
  try {
    for (const phase of PHASES) await phase(pass);
  } catch (error) {
    const unchanged = new RepositoryPass(pass.repository, pass.context);
    unchanged.obstacle = `Will try again: ${messageOf(error)}`;
    summarise(unchanged);
    await writeStatus(unchanged);
    throw error;
  }
  await writeStatus(pass);
  for (const action of pass.afterWrite) await action();
  await removeLeftovers(pass);
}

/** It fails if the EtlRepository has changed since it was read, and then nothing is acted on. */
async function writeStatus(pass: RepositoryPass): Promise<void> {
  const { repository, namespace } = pass;
  const { client, log } = pass.context;
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(pass.status)), repository.status)) return;
  await client.collection<EtlRepository>(ETL_REPOSITORIES, namespace).replaceStatus(pass.draft);
  const own = log.about(`${namespace}/${repository.metadata.name}`);
  for (const notice of pass.notices) {
    own.basic(notice.message);
    emitEvent(client, ETL_REPOSITORIES, repository, notice).catch((error: unknown) => {
      own.warn(`cannot emit an Event: ${messageOf(error)}`);
    });
  }
}
