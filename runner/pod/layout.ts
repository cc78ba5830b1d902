import type { NatsAccess } from '../transport/nats/connect.js';

// Where things are in every runner pod. Jobs come to depend on these paths, so they never change.

export const RUN_ROOT = '/kettle';

/** Folders of the run root. `source` is the working directory, and `tmp` is also at /tmp. */
export const FOLDERS = { source: 'source', home: 'home', tmp: 'tmp', jndi: 'source/simple-jndi' };

export const SOURCE_ROOT = `${RUN_ROOT}/${FOLDERS.source}`;

export const MOUNTS = {
  /** The run's own Secret. */
  access: '/samovar/access',
  /** A folder for each Secret that the pod can see. All their values are redacted. */
  secrets: '/samovar/secrets',
  configMaps: '/samovar/config-maps',
  /** Writable, and never carried. */
  scratch: '/samovar/scratch',
};

export const ACCESS_KEY = 'access.json';

/** What that key holds, as JSON. */
export interface RunAccess {
  nats: NatsAccess;
  sealingKey: string;
}

/** The task of one further fragment of an attempt's transformation. */
export function fragmentTask(attempt: string, fragment: number): string {
  return `${attempt}-${fragment}`;
}
