import { failed } from '../../errors.js';
import { writeWholeFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { resolveReference } from '../../job/resolve-reference.js';
import {
  expanded,
  flag,
  group,
  list,
  noEffect,
  text,
  type Settings,
} from '../../kettle/settings.js';
import { loadTransformation, readTransformation, sameName } from '../../kettle/transformation.js';
import type { XmlElement } from '../../kettle/xml.js';
import type { Batch } from '../../rows/batch.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { compileCompatibleFormatter } from '../../values/java-text.js';
import { transactionAffinity } from '../database/common/affinity.js';
import {
  CHILD_JOINS_TRANSACTION,
  childReference,
  childValues,
  loadChild,
  runPart,
} from './child.js';
import { addItem, formatXml } from './injection/edit-xml.js';
import { inject, targetOf, type Injection } from './injection/inject.js';
import { INJECTION_KEYS } from './injection/keys.js';
import { sharePorts } from './mapping/ports.js';

const STREAM_STEP = 'Rows from the injecting transformation';

const settings = {
  reference: childReference,
  mappings: list(
    'mappings/mapping',
    group({
      step: text('target_step_name'),
      key: text('target_attribute_key'),
      source: text('source_step'),
      /** With no source, the constant itself. */
      field: text('source_field'),
      unused: noEffect('target_detail'),
    }),
  ),
  readStep: text('source_step'),
  streamSource: text('stream_source_step'),
  streamTarget: text('stream_target_step'),
  savedFile: expanded('target_file'),
  createsFolder: flag('create_parent_folder'),
  skipsRun: flag('no_execution'),
  unused: noEffect('source_output_fields'),
};

type Own = Settings<typeof settings>;

export default defineStep({
  ids: ['MetaInject'],
  summary: 'Fills the settings of a template transformation from rows, then runs or saves it.',
  limits: [
    CHILD_JOINS_TRANSACTION,
    ...Object.entries(INJECTION_KEYS).map(
      ([type, keys]) => `Keys of ${type}: ${Object.keys(keys).join(', ')}.`,
    ),
  ],
  departures: [
    'A mapping whose step or field is missing fails the run; Kettle logs it and goes on.',
  ],
  settings,
  async validate({ settings, transformation, options }) {
    const found = resolveReference(settings.reference, transformation, options);
    // A template that only the run can find is checked then.
    const template = await found.then(loadTransformation).catch(() => undefined);
    if (template) for (const mapping of settings.mappings) targetOf(template, mapping);
  },
  infoInputs: ({ mappings, streamSource }) => [
    ...mappings.map(({ source }) => source),
    streamSource,
  ],
  calls: ({ settings }) =>
    settings.skipsRun ? [] : [{ reference: settings.reference, isTemplate: true }],
  affinity: transactionAffinity,
  writes: true,
  initialise: loadChild,
  async run(step, template) {
    const { savedFile, createsFolder, skipsRun } = step.settings;
    const injected = inject(template, await readInjections(step));
    if (savedFile !== '') {
      const xml = `<?xml version="1.0" encoding="UTF-8"?>\n${formatXml(injected)}`;
      const file = resolveFile(savedFile, step.run.options);
      await writeWholeFile(file, Buffer.from(xml), { createFolder: createsFolder });
    }
    if (!skipsRun) await runInjected(step, injected, template.file);
  },
});

async function readInjections(step: Step<Own>): Promise<Injection[]> {
  const { mappings } = step.settings;
  const batches = new Map(mappings.map(({ source }): [string, Batch[]] => [source, []]));
  batches.delete('');
  for (const [source, kept] of batches) {
    for await (const batch of step.inputFrom(source)) kept.push(batch);
  }
  return mappings.map(({ step, key, source, field }) => {
    const values = batches.get(source)?.flatMap((batch) => textsOf(batch, field));
    return { step, key, values: values ?? field };
  });
}

function textsOf({ layout, columns, length }: Batch, name: string): string[] {
  const index = layout.require(name);
  const field = layout.fields[index];
  const format = compileCompatibleFormatter(field);
  // A Number, as a workbook gives it, must serve as a length.
  const whole = (text: string) => (field.type === 'Number' ? text.replace(/\.0$/, '') : text);
  return Array.from({ length }, (_, row) => whole(format(columns[index].get(row)) ?? ''));
}

async function runInjected(step: Step<Own>, injected: XmlElement, file: string): Promise<void> {
  const { readStep, streamSource, streamTarget } = step.settings;
  const streams = streamSource !== '' && streamTarget !== '';
  const model = readTransformation(streams ? withStream(injected, streamTarget) : injected, file);
  if (readStep !== '' && !model.steps.some(({ name }) => sameName(name, readStep))) {
    throw failed(`it reads from "${readStep}", which is not in ${file}`);
  }
  const inputs = new Map(streams ? [[STREAM_STEP, step.inputFrom(streamSource)]] : []);
  let sending = Promise.resolve();
  await runPart(step, model, {
    ...childValues(step.variables, {}, true),
    shared: sharePorts({ inputs, outputs: new Map() }),
    async onRows(name, batch) {
      if (sameName(name, readStep)) await (sending = sending.then(() => step.output.send(batch)));
    },
  });
}

function withStream(root: XmlElement, target: string): XmlElement {
  const fed = addItem(root, 'step', { name: STREAM_STEP, type: 'MappingInput' });
  return addItem(fed, 'order/hop', { from: STREAM_STEP, to: target });
}
