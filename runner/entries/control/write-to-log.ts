import { defineEntry } from '../../job/declaration.js';
import { expanded } from '../../kettle/settings.js';
import { logLevel } from './log-file.js';

export default defineEntry({
  ids: ['WRITE_TO_LOG'],
  summary: 'Logs a message. It is true even at the Error level.',
  settings: { message: expanded('logmessage'), subject: expanded('logsubject'), level: logLevel },
  flow: () => ({ keepsErrors: true }),
  run({ settings: { message, subject, level }, log }) {
    if (message !== '') log.about(subject || log.subject).write(level, message);
    return true;
  },
});
