import { defineEntry } from '../../job/declaration.js';
import { expandedInteger, integer } from '../../kettle/settings.js';
import { HOUR, MINUTE, SECOND } from '../../values/calendar.js';
import { pause } from '../pause.js';

export default defineEntry({
  ids: ['DELAY'],
  summary: 'Waits for some seconds, minutes or hours.',
  settings: { amount: expandedInteger('maximumTimeout', 0), scale: integer('scaletime', 0) },
  flow: () => ({ keepsErrors: true }),
  async run({ settings, signal }) {
    await pause(settings.amount * ([SECOND, MINUTE][settings.scale] ?? HOUR), signal);
    return true;
  },
});
