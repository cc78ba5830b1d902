import assert from 'node:assert/strict';
import { grid } from '../support/kettle-xml.js';
import { runKtr } from '../support/run.js';

/** Runs `step` on the rows of a grid, and adds `output`: the rows that it writes. */
export async function runStep(step, { fields = ['id:Integer'], rows = [[1]], ...settings } = {}) {
  const steps = [grid('Rows', fields, rows), { name: 'Step', ...step }];
  const outcome = await runKtr({ steps }, settings);
  return { ...outcome, output: outcome.rows('Step') };
}

export async function outputOf(step, input) {
  const { failure, output } = await runStep(step, input);
  assert.equal(failure, undefined);
  return output;
}

/** Asserts that the step is refused before the run, with a message that matches. */
export function assertRefused(step, message) {
  return assert.rejects(runStep(step), { code: 'Unsupported', message });
}

function fieldsOf(descriptions, toTags) {
  return { field: descriptions.map((description) => toTags(...description.split(':'))) };
}

/** A ScriptValueMod step. A result is `'name:Type'`. */
export function javaScript(script, results = [], { tabs = [], ...rest } = {}) {
  const jsScript = [[0, 'Main', script], ...tabs].map(([role, name, text]) => ({
    jsScript_type: role,
    jsScript_name: name,
    jsScript_script: text,
  }));
  const fields = fieldsOf(results, (name, type = 'String') => ({ name, type }));
  return { type: 'ScriptValueMod', compatible: false, jsScripts: { jsScript }, fields, ...rest };
}

/** A Formula or Janino step. A calculation is `[source, type, field to replace]`. */
export function calculations(type, ...list) {
  const formula = list.map(([source, valueType = 'String', replaces], index) => ({
    field_name: `result${index + 1}`,
    formula_string: source,
    value_type: valueType,
    replace_field: replaces,
  }));
  return { type, formula };
}

/** A UserDefinedJavaClass step. A result is `'name:Type'`. */
export function javaClass(source, results = [], rest = {}) {
  const definition = {
    class_type: 'TRANSFORM_CLASS',
    class_name: 'Processor',
    class_source: source,
  };
  return {
    type: 'UserDefinedJavaClass',
    definitions: { definition },
    fields: fieldsOf(results, (name, type = 'String') => ({ field_name: name, field_type: type })),
    clear_result_fields: false,
    ...rest,
  };
}

/** A class that runs `body` on each row `r`, and writes the row. */
export function eachRow(body, members = '') {
  return `${members}
public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
  Object[] r = getRow();
  if (r == null) { setOutputDone(); return false; }
  r = createOutputRow(r, data.outputRowMeta.size());
  ${body}
  putRow(data.outputRowMeta, r);
  return true;
}`;
}
