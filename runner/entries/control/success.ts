import { defineEntry } from '../../job/declaration.js';

export default defineEntry({
  ids: ['SUCCESS'],
  summary: 'Makes the result true, with no errors.',
  settings: {},
  flow: () => ({ marker: 'success' }),
  run: () => true,
});
