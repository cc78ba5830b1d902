import { defineStep } from '../../transformation/declaration.js';
import { transactionAffinity } from '../database/common/affinity.js';
import { CHILD_JOINS_TRANSACTION } from './child.js';
import { connectMapping, mappingCalls, runMapping } from './mapping/run-mapping.js';
import { MAPPING_SETTINGS } from './mapping/settings.js';

export default defineStep({
  ids: ['Mapping'],
  summary:
    'Streams rows through another transformation, which may have several inputs and outputs.',
  limits: [CHILD_JOINS_TRANSACTION],
  settings: MAPPING_SETTINGS,
  infoInputs: ({ inputs }) => inputs.map((input) => input.source),
  calls: mappingCalls,
  affinity: transactionAffinity,
  writes: true,
  initialise: connectMapping,
  run: runMapping,
});
