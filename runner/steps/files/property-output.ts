import type { FileRef } from '../../files/file-ref.js';
import { resolveFile } from '../../files/resolve.js';
import { expanded, flag, text } from '../../kettle/settings.js';
import { currentTime } from '../../options.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { textsOf } from './file-list.js';
import { loadFile } from './file-sources.js';
import { filesOf } from './named-files.js';
import { OutputFile } from './output-file.js';
import { buildOutputName, outputAffinity, outputNameSetting } from './output-name.js';
import { loadProperties, storeProperties } from './properties/java-properties.js';

interface Target {
  file: FileRef;
  properties: Map<string, string>;
  /** The keys that this run has set. */
  written: Set<string>;
}

export default defineStep({
  ids: ['PropertyOutput'],
  summary: 'Writes keys and values to a Java properties file. The first value of a key wins.',
  departures: [
    'A null key or value is written as empty. Kettle crashes.',
    'Rows for one file need not be adjacent. Kettle keeps only the last run of them.',
  ],
  settings: {
    keyField: text('keyfield'),
    valueField: text('valuefield'),
    comment: expanded('comment'),
    naming: outputNameSetting({ usesMask: [], mask: [] }),
    namesFileByField: flag('fileNameInField'),
    fileField: expanded('fileNameField'),
    createFolder: flag('file/create_parent_folder'),
    appends: flag('file/append'),
    addToResult: flag('file/AddToResult'),
  },
  errorHop: true,
  writes: true,
  affinity: ({ settings }) => outputAffinity({ ...settings.naming, addsPartition: false }),
  fields: sameFields,
  async run(step) {
    const { keyField, valueField, naming, namesFileByField, fileField, appends } = step.settings;
    const targets = new Map<string, Target>();
    const name = namesFileByField ? '' : buildOutputName(step, { ...naming, addsPartition: false });
    const own = namesFileByField ? undefined : resolveFile(name, step.run.options);
    for await (const batch of step.input) {
      const [keyOf, valueOf] = [textsOf(batch, keyField), textsOf(batch, valueField)];
      const fileOf = own ? () => own : filesOf(step, batch, fileField);
      const kept: number[] = [];
      for (let row = 0; row < batch.length; row++) {
        const file = fileOf(row);
        const target = targets.get(file.url) ?? (await startTarget(file, appends));
        targets.set(file.url, target);
        if (target.written.has(keyOf(row))) continue;
        target.written.add(keyOf(row));
        target.properties.set(keyOf(row), valueOf(row));
        kept.push(row);
      }
      step.metrics.output += kept.length;
      await step.output.send(batch.take(kept));
    }
    const { createFolder, addToResult, comment } = step.settings;
    for (const { file, properties } of targets.values()) {
      const output = await OutputFile.open(step, file, { createFolder, addToResult });
      await output.write(storeProperties(properties, comment, currentTime(step.run.options)));
      await output.finish();
    }
  },
});

async function startTarget(file: FileRef, appends: boolean): Promise<Target> {
  const info = appends ? await file.stat() : undefined;
  const old = info ? await loadFile({ file, info }) : Buffer.alloc(0);
  return { file, properties: loadProperties(old), written: new Set() };
}
