import type { Readable } from 'node:stream';
import { CannotStart, runProgram } from '../../clients/program.js';
import { readAll } from '../../clients/read-all.js';
import { failed } from '../../errors.js';
import { expanded, flag, list, text, type Settings } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { decode } from '../../values/charsets.js';
import { addedField } from '../files/file-details.js';
import { callForEachRow } from './each-row.js';

const TEXT_LENGTH = 100;

const settings = {
  commandField: text('processfield'),
  hasArgumentFields: flag('argumentsInFields'),
  argumentFields: list('argumentFields/argumentField', text('argumentFieldName')),
  outputField: expanded('resultfieldname'),
  errorField: expanded('errorfieldname'),
  statusField: expanded('exitvaluefieldname'),
  failsOnStatus: flag('failwhennotsuccess'),
  lineDelimiter: expanded('outputlinedelimiter'),
};

type Own = Settings<typeof settings>;

export default defineStep({
  ids: ['ExecProcess'],
  summary:
    'Runs the command in a field for each row, with no shell, and adds its output and exit status.',
  departures: [
    'The program gets an empty input, and both its outputs are read at once, so it cannot hang on them.',
    'With no error field, the exit status still goes to its own field.',
  ],
  settings,
  errorHop: true,
  writes: true,
  fields({ settings, name, input }) {
    const added = [
      addedField(settings.outputField, 'String', name, TEXT_LENGTH),
      addedField(settings.errorField, 'String', name, TEXT_LENGTH),
      addedField(settings.statusField, 'Integer', name),
    ];
    return input.append(added.filter((field) => field.name !== ''));
  },
  initialise({ settings }) {
    if (settings.outputField === '') throw failed('no result field is set');
  },
  run(step) {
    const { commandField, hasArgumentFields, outputField, errorField, statusField } = step.settings;
    const argumentFields = hasArgumentFields ? step.settings.argumentFields : [];
    const used = { required: { 'the command': commandField }, optional: argumentFields };
    const rejection = { code: 'ExecProcess001', fields: outputField };
    return callForEachRow(step, used, rejection, async (textOf) => {
      const line = textOf(commandField) ?? '';
      if (line.trim() === '') throw failed('the command is empty', { field: commandField });
      // Java splits a command at white space, and knows nothing of quotes.
      const command = hasArgumentFields
        ? [line, ...argumentFields.map((field) => textOf(field) ?? '')]
        : line.split(/[ \t\n\r\f]+/).filter(Boolean);
      const { output, errors, status } = await execute(step, command);
      if (status !== 0 && step.settings.failsOnStatus) {
        throw failed(`${command[0]} ended with exit status ${status}: ${errors || output}`);
      }
      return [output, ...(errorField ? [errors] : []), ...(statusField ? [status] : [])];
    });
  },
});

async function execute({ settings, run }: Step<Own>, command: string[]) {
  const read = async (stream: Readable) => {
    const content = decode(await readAll(stream, `the output of ${command[0]}`));
    const lines = content.replace(/^[\r\n]+|(\r\n|\r|\n)$/g, '').split(/\r\n|\r|\n/);
    return lines.join(settings.lineDelimiter);
  };
  try {
    const surroundings = { cwd: process.cwd(), signal: run.signal };
    const { status, output } = await runProgram(command, surroundings, (stdout, stderr) =>
      Promise.all([read(stdout), read(stderr)]),
    );
    run.signal.throwIfAborted();
    return { output: output[0], errors: output[1], status };
  } catch (error) {
    if (error instanceof CannotStart) return { output: null, errors: error.message, status: 1 };
    throw error;
  }
}
