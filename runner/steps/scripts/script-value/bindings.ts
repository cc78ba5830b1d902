import { failed, locate } from '../../../errors.js';
import type { Layout } from '../../../rows/layout.js';
import { toJavaRow } from '../../../scripting/java/cells.js';
import type { Bridge } from '../../../scripting/rhino/bridge.js';
import { compileFromScript, compileToScript } from '../../../scripting/rhino/cells.js';
import { LegacyRow } from '../../../scripting/rhino/legacy-row.js';
import { LegacyValue } from '../../../scripting/rhino/legacy-value.js';
import type { Program } from '../../../scripting/rhino/program.js';
import type { EditableRow } from '../../../transformation/edit-rows.js';
import { replacedIndex, type ScriptSettings } from './settings.js';

export interface BindingContext {
  program: Program;
  bridge: Bridge;
  input: Layout;
  output: Layout;
  /** The positions of the fields that the scripts name. */
  named: number[];
  usesRow: boolean;
}

/** Carries a row into the script's variables, and afterwards what the script changed in place. */
export interface Binding {
  load(row: EditableRow): void;
  store?(row: EditableRow): void;
}

export function bindFields({ program, bridge, input, named, usesRow }: BindingContext): Binding {
  const loaders = named.map((index) => {
    const { set } = program.variable(input.fields[index].name);
    const toScript = compileToScript(input.fields[index], bridge);
    return (row: EditableRow) => set(toScript(row.get(index)));
  });
  if (usesRow) {
    const { set } = program.variable('row');
    loaders.unshift((row) => set(bridge.wrap(toJavaRow(row.batch.row(row.index), input))));
  }
  return {
    load(row) {
      for (const load of loaders) load(row);
    },
  };
}

/** Compatibility mode, where a field is a Value that the script may change. */
export function bindValues({
  program,
  bridge,
  input,
  output,
  named,
  usesRow,
}: BindingContext): Binding {
  const variables = named.map((index) => program.variable(input.fields[index].name));
  let values: LegacyValue[] = [];
  let wholeRow: LegacyValue[] = [];
  return {
    load(row) {
      const valueOf = (index: number) => new LegacyValue(input.fields[index], row.get(index));
      if (usesRow) {
        wholeRow = input.fields.map((_, index) => valueOf(index));
        program.variable('row').set(bridge.wrap(new LegacyRow(wholeRow)));
      }
      values = named.map(valueOf);
      values.forEach((value, i) => variables[i].set(bridge.wrap(value)));
    },
    store(row) {
      const put = (value: LegacyValue, index: number) => {
        if (value.changed)
          row.set(index, value.isNull() ? null : value.cellOf(output.fields[index].type));
      };
      values.forEach((value, i) => put(value, named[i]));
      wholeRow.forEach(put);
    },
  };
}

/** Copies the variables that the step lists into the row. */
export function compileResults(
  { results }: ScriptSettings,
  { program, bridge, input, output }: BindingContext,
): (row: EditableRow) => void {
  let next = input.size;
  const writers = results.map((result) => {
    const { name } = result;
    if (name === '') throw failed('one of its fields has no name');
    const index = result.replaces ? replacedIndex(result, output) : next++;
    const { get } = program.variable(name);
    const fromScript = compileFromScript(output.fields[index], bridge);
    return (row: EditableRow) => {
      try {
        const value = get();
        if (value === undefined && !program.has(name))
          throw failed('the script has no such variable');
        row.set(index, fromScript(value));
      } catch (error) {
        throw locate(error, { field: name });
      }
    };
  });
  return (row) => {
    for (const write of writers) write(row);
  };
}
