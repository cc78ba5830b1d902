import { checkScripts } from '../../scripting/rhino/check.js';
import { functionsThatWait, outlineOf } from '../../scripting/rhino/outline.js';
import { defineStep } from '../../transformation/declaration.js';
import { transactionAffinity } from '../database/common/affinity.js';
import { STEP_OBJECTS } from './script-value/globals.js';
import { runScripts } from './script-value/script-run.js';
import { outputFields, SETTINGS, type ScriptSettings } from './script-value/settings.js';
import { waitingHelpersIn } from './script-value/waiting.js';

const codeOf = ({ scripts }: ScriptSettings) =>
  scripts.running.map(({ text }) => text.replace(/^\s*\/\/.*/gm, '')).join('\n');

const callsDatabase = (settings: ScriptSettings) => codeOf(settings).includes('fireToDB');

function connectionsIn(settings: ScriptSettings): string[] {
  const calls = codeOf(settings).matchAll(/\bfireToDB\(\s*(["'])([^"']*)\1\s*,/g);
  return Array.from(calls, (call) => call[2]);
}

export default defineStep({
  ids: ['ScriptValueMod'],
  summary: "Runs JavaScript for each row, with Kettle's functions and Rhino's habits.",
  limits: [
    'Java classes are those listed in the page on scripts. E4X only reads XML. sendMail is refused.',
    'fireToDB and the file functions cannot be called from a callback, a method or a loaded script.',
    'Rows that one run of the script writes with putRow are held in memory until it returns.',
  ],
  departures: [
    'isEmpty(null) is true, where Kettle 8.2 fails.',
    'A result of another type than its field is converted if it can be, and is otherwise an error at that row.',
    'A failing start script fails the step even if it has an error hop.',
    'In compatibility mode a field listed with "replace" takes the value of its variable.',
  ],
  settings: SETTINGS,
  errorHop: true,
  writes: true,
  validate({ settings: { scripts }, variables, options }) {
    const loadsTabs = scripts.running.some(({ text }) => text.includes('LoadScriptFromTab'));
    const parsed = checkScripts(
      loadsTabs ? scripts.all : scripts.running,
      { variables, options },
      STEP_OBJECTS,
    );
    functionsThatWait(parsed, waitingHelpersIn(outlineOf(parsed)));
  },
  connections: connectionsIn,
  affinity: (context) => (callsDatabase(context.settings) ? transactionAffinity(context) : []),
  fields: outputFields,
  run: runScripts,
});
