import { resolveFile } from '../../files/resolve.js';
import { defineStep } from '../../transformation/declaration.js';
import { outputAffinity } from '../files/output-name.js';
import { formattedLayout } from './write/lines.js';
import { OUTPUT_SETTINGS } from './write/settings.js';
import { TextWriter } from './write/text-writer.js';

export default defineStep({
  ids: ['TextFileOutput', 'TextFileOutputLegacy'],
  summary: 'Writes rows to delimited or fixed-width text files.',
  limits: ['As in Kettle, a line break in a value is enclosed only if enclosure is forced.'],
  departures: [
    'A new or replaced file gets its name only when it is complete.',
    'Two steps or copies that would overwrite each other in one file fail the run.',
    'Lazily read Strings are converted to UTF-8 and other multi-byte encodings. Kettle garbles them.',
    "A String of unlimited length, such as PostgreSQL's text, is not padded. Kettle runs out of memory.",
    'UTF-16 gets one byte order mark. Kettle writes one before each value.',
  ],
  settings: OUTPUT_SETTINGS,
  writes: true,
  affinity: ({ settings }) => outputAffinity(settings.naming),
  fields: formattedLayout,
  initialise: (step) => TextWriter.open(step, (name) => resolveFile(name, step.run.options)),
  run: (_step, writer) => writer.run(),
});
