// Runs the engine with steps made for a test, and with all fragments in this thread.
import path from 'node:path';
import { integer, text } from '../../dist/runner/kettle/settings.js';
import { Batch } from '../../dist/runner/rows/batch.js';
import { Layout } from '../../dist/runner/rows/layout.js';
import { findStep } from '../../dist/runner/steps/registry.js';
import { Logger } from '../../dist/runner/telemetry/log.js';
import { planTransformation } from '../../dist/runner/transformation/plan.js';
import { prepareTransformation } from '../../dist/runner/transformation/prepare.js';
import { runFragment, runTransformation } from '../../dist/runner/transformation/run.js';
import { CarriedLink } from '../../dist/runner/transport/carried-link.js';
import { Hub } from '../../dist/runner/transport/hub.js';
import { createField } from '../../dist/runner/values/types.js';
import { ktr } from '../support/kettle-xml.js';
import { folderWith } from '../support/run.js';

const IDS = new Layout([createField('id', 'Integer')]);

export async function passOn(step, input = step.input) {
  for await (const batch of input) await step.output.send(batch);
}

/** Each stands for a way in which real steps read and write. */
const STEPS = {
  Count: {
    settings: { first: integer('first', 0), rows: integer('rows', 0) },
    async run({ settings: { first, rows }, output }) {
      for (let done = 0; done < rows; done += 5) {
        const ids = Array.from({ length: Math.min(5, rows - done) }, (_, i) => [first + done + i]);
        await output.send(Batch.fromRows(IDS, ids));
      }
    },
  },
  Hoard: {
    async run(step) {
      const batches = [];
      for await (const batch of step.input) batches.push(batch);
      for (const batch of batches) await step.output.send(batch);
    },
  },
  InfoFirst: {
    settings: { info: text('info') },
    infoInputs: ({ info }) => [info],
    async run(step) {
      await passOn(step, step.inputFrom(step.settings.info));
      await passOn(step);
    },
  },
  Zip: {
    async run(step) {
      await step.input.layout();
      for (const open = new Set(step.input.apart()); open.size > 0;) {
        for (const input of open) {
          const batch = await input.next();
          if (batch) await step.output.send(batch);
          else open.delete(input);
        }
      }
    },
  },
  Deaf: { run() {} },
};

function finderOf(types) {
  const all = { ...STEPS, ...types };
  return async (id) => (all[id] ? { settings: {}, ...all[id] } : findStep(id));
}

function requestFor(transformation, options) {
  const file = path.join(folderWith({ 'main.ktr': ktr(transformation) }), 'main.ktr');
  return { file, variables: {}, parameters: {}, arguments: [], options, captureRows: 1_000_000 };
}

function distribute(request, plan, host) {
  const deliver = (fragment, message) => setImmediate(() => links[fragment].hear(message));
  const hub = new Hub(plan.fragments.length, deliver);
  const links = plan.fragments.map(() => new CarriedLink((message) => hub.carry(message)));
  return Promise.all(links.map((link, i) => runFragment(request, plan, i, link, host)));
}

/** `types` declares further steps. `rows(step)` gives the rows of all its copies. */
export async function runEngine(transformation, { placement = 'single', types, signal } = {}) {
  const host = { findStep: finderOf(types), log: new Logger(() => {}), signal, distribute };
  const outcome = await runTransformation(requestFor(transformation, { placement }), host);
  const rows = (step) =>
    outcome.captures.filter((one) => one.step === step).flatMap((one) => one.first.rows);
  return { ...outcome, rows };
}

export async function planOf(transformation, placement, types) {
  const prepared = await prepareTransformation(requestFor(transformation, {}), finderOf(types));
  return planTransformation(prepared, placement);
}
