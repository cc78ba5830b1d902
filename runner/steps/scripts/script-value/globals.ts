import fs from 'node:fs';
import { failed, unsupported } from '../../../errors.js';
import type { VariableScope } from '../../../kettle/variables.js';
import { setVariable } from '../../../scripting/host.js';
import type { JavaRow } from '../../../scripting/java/cells.js';
import { localPathOf } from '../../../scripting/java/file.js';
import { resizedCopy, type RowMeta } from '../../../scripting/java/rows.js';
import type { HostObjects } from '../../../scripting/rhino/check-methods.js';
import { checkScripts } from '../../../scripting/rhino/check.js';
import { dateHelpers } from '../../../scripting/rhino/helpers/dates.js';
import { guarded, text, whole, type Helpers } from '../../../scripting/rhino/helpers/helper.js';
import { numberHelpers } from '../../../scripting/rhino/helpers/numbers.js';
import { textHelpers } from '../../../scripting/rhino/helpers/text.js';
import { outlineOf } from '../../../scripting/rhino/outline.js';
import { parseScript } from '../../../scripting/rhino/parse.js';
import type { Script } from '../../../scripting/rhino/script.js';
import { evaluateScript } from '../../../scripting/rhino/program.js';
import type { Realm } from '../../../scripting/rhino/realm.js';
import type { LogLevel } from '../../../telemetry/log.js';
import type { Step } from '../../../transformation/step.js';
import { decode } from '../../../values/charsets.js';
import { JavaStep, JavaTransformation, TargetRowSet } from '../java-step.js';
import type { ScriptSettings } from './settings.js';
import { waitingHelpersIn } from './waiting.js';

export const STATUSES = {
  CONTINUE_TRANSFORMATION: 0,
  SKIP_TRANSFORMATION: 1,
  ABORT_TRANSFORMATION: -1,
  ERROR_TRANSFORMATION: -2,
};

export const STEP_OBJECTS: HostObjects = {
  names: ['_step_', 'getInputRowMeta', 'getOutputRowMeta'],
  types: [JavaStep, JavaTransformation, TargetRowSet],
};

const SCOPES = new Map<string, VariableScope>(
  Object.entries({ s: 'jvm', r: 'root-job', p: 'parent-job', g: 'grand-parent-job' } as const),
);

const LEVELS = new Map<string, LogLevel>(
  Object.entries({
    e: 'Error',
    m: 'Minimal',
    b: 'Basic',
    l: 'Detailed',
    d: 'Debug',
    r: 'Rowlevel',
  } as const),
);

const COUNTERS = new Map(
  Object.entries({
    i: 'Input',
    o: 'Output',
    r: 'Read',
    u: 'Updated',
    w: 'Written',
    e: 'Rejected',
  } as const),
);

function variableHelpers({ host }: Realm): Helpers {
  return {
    getVariable: (name, fallback = '') => host.variables.get(text(name)) ?? text(fallback),
    getEnvironmentVar: (name) => host.variables.get(text(name)) ?? '',
    setEnvironmentVar: (name, value) =>
      setVariable(host, { name: text(name), value: text(value), scope: 'jvm' }),
    setVariable(name, value, code) {
      const scope = SCOPES.get(text(code));
      if (!scope)
        throw failed(`the scope of setVariable is "s", "r", "p" or "g", not "${text(code)}"`);
      setVariable(host, { name: text(name), value: text(value), scope });
    },
  };
}

function logHelpers({ log }: Step): Helpers {
  const print = (...parts: unknown[]) => log.basic(parts.map(text).join(''));
  return {
    print,
    println: print,
    // Kettle shows the dialog only inside Spoon.
    Alert: () => '',
    writeToLog: guarded(2, (...args) => {
      const level = args.length === 1 ? 'Debug' : LEVELS.get(text(args[0]).toLowerCase());
      if (level) log.write(level, text(args.at(-1)));
    }),
  };
}

function loadHelpers({ settings }: Step<ScriptSettings>, realm: Realm): Helpers {
  function load(script: Script): void {
    const [waiting] = waitingHelpersIn(outlineOf(checkScripts([script], realm.host, STEP_OBJECTS)));
    if (waiting)
      throw unsupported(`${waiting} is not supported in the loaded script "${script.name}"`);
    evaluateScript(realm, parseScript(script));
  }
  const read = (name: string) => ({
    name,
    text: decode(fs.readFileSync(localPathOf(name, realm.host))),
  });
  return {
    LoadScriptFile: (...names) => names.map(text).map(read).forEach(load),
    LoadScriptFromTab: (...names) =>
      names
        .flatMap((name) => settings.scripts.all.filter((tab) => tab.name === text(name)))
        .forEach(load),
  };
}

/** Kettle's constants and functions, apart from those that wait. */
export function kettleGlobals(
  step: Step<ScriptSettings>,
  realm: Realm,
  javaStep: JavaStep,
  currentRow: () => unknown,
) {
  const { bridge } = realm;
  const rowHelpers: Helpers = {
    getInputRowMeta: () => bridge.wrap(javaStep.getInputRowMeta()),
    getOutputRowMeta: () => bridge.wrap(javaStep.getOutputRowMeta()),
    getTransformationName: () => step.run.transformation.name,
    createRowCopy: (size) =>
      bridge.wrap(resizedCopy(bridge.toJava(currentRow()) as JavaRow, whole(size))),
    putRow: (row) =>
      javaStep.putRow(javaStep.getOutputRowMeta() as RowMeta, bridge.toJava(row) as JavaRow),
    getProcessCount(code) {
      const counter = COUNTERS.get(text(code).toLowerCase());
      return counter ? Number(javaStep[`getLines${counter}`]()) : 0;
    },
  };
  return {
    ...STATUSES,
    ...Object.fromEntries(step.settings.scripts.all.map((tab) => [tab.name, tab.text])),
    ...{ ...textHelpers(bridge), ...numberHelpers, ...dateHelpers(bridge), ...rowHelpers },
    ...{ ...variableHelpers(realm), ...logHelpers(step), ...loadHelpers(step, realm) },
    _step_: bridge.wrap(javaStep),
    _TransformationName_: step.run.transformation.name,
    rowMeta: bridge.wrap(javaStep.getInputRowMeta()),
  };
}
