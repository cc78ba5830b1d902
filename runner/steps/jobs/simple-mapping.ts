import { derived } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { transactionAffinity } from '../database/common/affinity.js';
import { CHILD_JOINS_TRANSACTION } from './child.js';
import { connectMapping, mappingCalls, runMapping } from './mapping/run-mapping.js';
import { MAPPING_SETTINGS, type Connection } from './mapping/settings.js';

const firstWithoutSteps = (listed: Connection[]) =>
  listed.slice(0, 1).map((connection) => ({ ...connection, source: '', target: '' }));

export default defineStep({
  ids: ['SimpleMapping'],
  summary: 'Streams rows through another transformation, which has one input and one output.',
  limits: [CHILD_JOINS_TRANSACTION],
  settings: {
    ...MAPPING_SETTINGS,
    inputs: derived(MAPPING_SETTINGS.inputs, firstWithoutSteps),
    outputs: derived(MAPPING_SETTINGS.outputs, firstWithoutSteps),
  },
  calls: mappingCalls,
  affinity: transactionAffinity,
  writes: true,
  initialise: connectMapping,
  run: runMapping,
});
