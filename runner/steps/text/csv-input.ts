import { readChunks } from '../../files/compression.js';
import { resolveFile } from '../../files/resolve.js';
import { noEffect, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { findCharset } from '../../values/charsets.js';
import { doubtsAbout } from '../files/doubts.js';
import { csvRecords } from './read/csv-file.js';
import { csvFileNames } from './read/csv-names.js';
import { CSV_SETTINGS, csvLayout, RecordSender } from './read/csv-rows.js';
import { gainsFromThread, readAhead } from './read/read-ahead.js';
import { shareFiles } from './read/shares.js';

export default defineStep({
  ids: ['CsvInput'],
  summary: 'Reads delimited text files.',
  limits: [
    'Copies that read in parallel cannot share a file with line breaks inside its fields.',
    'A UTF-16 or UTF-32 file is read by one copy.',
  ],
  departures: [
    'Every blank line is skipped. Kettle makes a row of nulls of some, such as those in a DOS file.',
    'An enclosure that is not closed fails the step. Kettle takes the rest of the file as one value.',
    'A value that starts with the enclosure and ends in other text is kept as written, with a warning. Kettle cuts it.',
    'A byte order mark overrules the encoding.',
    'A BigNumber keeps every digit. Kettle may read it through a double.',
  ],
  settings: {
    ...CSV_SETTINGS,
    newlinePossible: text('newline_possible'),
    // Later Kettle versions store the line ends, and all kinds are read alike.
    lineEnds: noEffect('format'),
  },
  errorHop: true,
  fields: (context) => csvLayout(context),
  initialise: ({ settings }) => void findCharset(settings.encoding),
  async run(step) {
    const { settings, copy } = step;
    const { newlinePossible, isParallel, encoding } = settings;
    const allowsBareBreaks = newlinePossible ? newlinePossible.toUpperCase() === 'Y' : !isParallel;
    const names = await csvFileNames(step);
    const files = names.map((name) => resolveFile(name, step.run.options));
    const shares = isParallel && copy.count > 1 && (await shareFiles(files, copy, encoding));
    const layout = await step.outputLayout();
    const fields = layout.fields.slice(0, settings.fields.length);
    const format = { ...settings, allowsBareBreaks };
    const sender = new RecordSender(step, layout, fields.length, settings);
    for (const [index, file] of files.entries()) {
      const share = shares ? shares[index] : undefined;
      if (shares && !share) continue;
      if (settings.addsToResult) step.addResultFile(file.url);
      const source = { name: names[index], path: file.path, knowsLines: !share?.start };
      const doubt = doubtsAbout(step, file.path);
      const records = (await gainsFromThread(step, file, share))
        ? readAhead(step, { format, source, share, fields }, doubt)
        : csvRecords(format, source, readChunks(file, share), doubt);
      await sender.send(source, records);
    }
  },
});
