import { resolveFile } from '../../files/resolve.js';
import { S3File } from '../../files/s3-file.js';
import { decryptPassword } from '../../kettle/passwords.js';
import { parsed } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import textFileOutput from './text-file-output.js';
import { formattedLayout } from './write/lines.js';
import { OUTPUT_SETTINGS } from './write/settings.js';
import { TextWriter } from './write/text-writer.js';
import { outputAffinity } from '../files/output-name.js';

const key = (tag: string) =>
  parsed(tag, (text, variables) => decryptPassword(variables.expand(text)));

export default defineStep({
  ids: ['S3FileOutputPlugin'],
  summary: 'TextFileOutput with its own S3 keys. With none, the usual AWS settings apply.',
  limits: textFileOutput.limits,
  departures: textFileOutput.departures,
  settings: {
    ...OUTPUT_SETTINGS,
    accessKeyId: key('access_key'),
    secretAccessKey: key('secret_key'),
  },
  writes: true,
  affinity: ({ settings }) => outputAffinity(settings.naming),
  fields: (context) => formattedLayout(context),
  initialise(step) {
    const { accessKeyId, secretAccessKey } = step.settings;
    return TextWriter.open(step, (name) => {
      const file = resolveFile(name, step.run.options);
      const usesKeys = file instanceof S3File && accessKeyId !== '';
      return usesKeys ? file.withCredentials({ accessKeyId, secretAccessKey }) : file;
    });
  },
  run: (_step, writer) => writer.run(),
});
