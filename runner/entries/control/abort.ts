import { failed } from '../../errors.js';
import { defineEntry } from '../../job/declaration.js';
import { expanded } from '../../kettle/settings.js';

export default defineEntry({
  ids: ['ABORT'],
  summary: 'Ends its job with an error, and stops the branches that run in parallel.',
  settings: { message: expanded('message', 'the job was aborted') },
  flow: () => ({ aborts: true, keepsErrors: true }),
  run(entry) {
    entry.result.errors = 0;
    throw failed(entry.settings.message);
  },
});
