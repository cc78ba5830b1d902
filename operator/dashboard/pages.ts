import { ETL_JOBS, type EtlJob } from '../api/etljob.js';
import { ETL_REPOSITORIES, type EtlRepository } from '../api/etlrepository.js';
import { ETL_SCHEDULES, SCHEDULE_LABEL, type EtlSchedule } from '../api/etlschedule.js';
import { labelValue } from '../api/names.js';
import type { DiagramsRevision } from '../controllers/etljob/diagrams.js';
import { REVISIONS } from '../controllers/etljob/snapshot.js';
import { hasStatus } from '../kube/api-error.js';
import type { KubeClient } from '../kube/client.js';
import type { Page } from './parts.js';
import { repositoriesPage, repositoryPage } from './repositories.js';
import { logPage, runPage } from './run.js';
import { runsPage } from './runs.js';
import { schedulePage, schedulesPage } from './schedules.js';

export interface Source {
  client: KubeClient;
  /** Absent to show the whole cluster. */
  namespace?: string;
  readLog(job: EtlJob): Promise<string>;
}

const OBJECT_PATH = /^\/(\w+)\/([a-z\d][-a-z\d]*)\/([a-z\d][-.a-z\d]*)(\/log)?$/;

/** Reads what a path shows. Gives nothing if there is no such page. */
export async function findPage(source: Source, path: string): Promise<Page | undefined> {
  const { client } = source;
  const jobs = (namespace?: string) => client.collection<EtlJob>(ETL_JOBS, namespace);
  const schedules = (namespace?: string) =>
    client.collection<EtlSchedule>(ETL_SCHEDULES, namespace);
  const repositories = (namespace?: string) =>
    client.collection<EtlRepository>(ETL_REPOSITORIES, namespace);
  if (path === '/' || path === '/runs') return runsPage(await jobs(source.namespace).list());
  if (path === '/schedules') return schedulesPage(await schedules(source.namespace).list());
  if (path === '/repositories')
    return repositoriesPage(await repositories(source.namespace).list());

  const [, section, namespace, name, log] = OBJECT_PATH.exec(path) ?? [];
  if (namespace !== (source.namespace ?? namespace)) return undefined;
  if (section === 'runs') {
    const job = await jobs(namespace).get(name);
    if (!job) return undefined;
    return log
      ? logPage(job, await source.readLog(job))
      : runPage(job, await diagramsOf(client, job));
  }
  if (section === 'schedules' && !log) {
    const schedule = await schedules(namespace).get(name);
    const labelSelector = `${SCHEDULE_LABEL}=${labelValue(name)}`;
    return schedule && schedulePage(schedule, await jobs(namespace).list({ labelSelector }));
  }
  if (section === 'repositories' && !log) {
    const repository = await repositories(namespace).get(name);
    return repository && repositoryPage(repository);
  }
  return undefined;
}

/** Someone who may not read them still sees the tables. */
async function diagramsOf(client: KubeClient, { metadata, status }: EtlJob) {
  if (!status.diagrams) return [];
  const revisions = client.collection<DiagramsRevision>(REVISIONS, metadata.namespace);
  try {
    return (await revisions.get(status.diagrams))?.data.diagrams ?? [];
  } catch (error) {
    if (hasStatus(error, 403)) return [];
    throw error;
  }
}
