import { readContents } from '../../files/compression.js';
import { resolveFile } from '../../files/resolve.js';
import { defineStep } from '../../transformation/declaration.js';
import { doubtsAbout } from '../files/doubts.js';
import { csvRecords } from './read/csv-file.js';
import { csvFileNames } from './read/csv-names.js';
import { CSV_SETTINGS, csvLayout, RecordSender } from './read/csv-rows.js';

export default defineStep({
  ids: ['ParallelGzipCsvInput'],
  summary: 'Reads delimited text files that are packed with gzip.',
  limits: ['Copies that read in parallel share out whole files, so one file is read by one copy.'],
  departures: ['Lines and enclosures are read as CsvInput reads them.'],
  settings: CSV_SETTINGS,
  fields: csvLayout,
  async run(step) {
    const { settings, copy } = step;
    const layout = await step.outputLayout();
    const sender = new RecordSender(step, layout, settings.fields.length, settings);
    for (const [index, name] of (await csvFileNames(step)).entries()) {
      if (settings.isParallel && index % copy.count !== copy.number) continue;
      const file = resolveFile(name, step.run.options);
      if (settings.addsToResult) step.addResultFile(file.url);
      const source = { name, path: file.path, knowsLines: true };
      for await (const content of readContents(file, 'GZip')) {
        await sender.send(
          source,
          csvRecords(settings, source, content, doubtsAbout(step, file.path)),
        );
      }
    }
  },
});
