import { defineEntry } from '../../job/declaration.js';
import { expanded } from '../../kettle/settings.js';

export default defineEntry({
  ids: ['MSGBOX_INFO'],
  summary: 'Is true at once, as in Kitchen, and logs its message at the Detailed level.',
  settings: { title: expanded('titremessage'), body: expanded('bodymessage') },
  flow: () => ({ keepsErrors: true }),
  run({ settings, log }) {
    log.detailed(`${settings.title}: ${settings.body}`);
    return true;
  },
});
