import type { KubeObject } from '../kube/collection.js';
import { etlJobSpec, type EtlJobSpec } from './etljob-spec.js';
import { etlJobStatus, type EtlJobStatus } from './etljob-status.js';
import { resourceOf, type Kind } from './kind.js';

export interface EtlJob extends KubeObject {
  spec: EtlJobSpec;
  status: EtlJobStatus;
}

export const ETL_JOB: Kind = {
  kind: 'EtlJob',
  plural: 'etljobs',
  shortNames: ['etl'],
  description:
    'A run of one Kettle job or transformation. A new source, file, parameters, arguments or runId starts a new run once the last has ended.',
  spec: etlJobSpec,
  status: etlJobStatus,
  columns: [
    { name: 'File', type: 'string', jsonPath: '.spec.file' },
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    { name: 'Reason', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].reason' },
    { name: 'Warnings', type: 'string', jsonPath: '.status.warnings' },
    { name: 'Run', type: 'integer', jsonPath: '.status.runNumber', priority: 1 },
    { name: 'Finished', type: 'date', jsonPath: '.status.finishedAt' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    { name: 'Message', type: 'string', jsonPath: '.status.message', priority: 1 },
  ],
};

export const ETL_JOBS = resourceOf(ETL_JOB);
