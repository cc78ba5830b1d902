import { failed, locate } from '../../../errors.js';
import type { Layout } from '../../../rows/layout.js';
import { toJavaRow } from '../../../scripting/java/cells.js';
import { JavaDate } from '../../../scripting/java/dates.js';
import type { Bridge } from '../../../scripting/rhino/bridge.js';
import { compileFromScript, compileToScript } from '../../../scripting/rhino/cells.js';
import { LegacyRow } from '../../../scripting/rhino/legacy-row.js';
import { LegacyValue } from '../../../scripting/rhino/legacy-value.js';
import type { Program } from '../../../scripting/rhino/program.js';
import type { EditableRow } from '../../../transformation/edit-rows.js';
import { inSequence } from './in-sequence.js';
import { replacedIndex, type ScriptSettings } from './settings.js';

export interface BindingContext {
  program: Program;
  bridge: Bridge;
  input: Layout;
  output: Layout;
  /** The positions of the fields that the scripts name. */
  named: number[];
  usesRow: boolean;
  /** Whether the scripts cannot tell the field's value from a primitive. */
  isConverted: (name: string) => boolean;
}

/** Carries a row into the script's variables, and afterwards what the script changed in place. */
export interface Binding {
  load: (row: EditableRow) => void;
  store?: (row: EditableRow) => void;
}

export function bindFields(context: BindingContext): Binding {
  const parts = context.named.map((index) => bindField(index, context));
  if (context.usesRow) parts.unshift(bindRow(context));
  return {
    load: inSequence(parts.map(({ load }) => load)),
    store: inSequence(parts.flatMap(({ store }) => store ?? [])),
  };
}

function bindField(index: number, context: BindingContext): Binding {
  const { program, bridge, input, output } = context;
  const field = input.fields[index];
  const { set } = program.variable(field.name);
  const toScript = compileToScript(field, bridge, context.isConverted(field.name));
  if (field.type !== 'Date' || output.fields[index].type !== 'Date') {
    return { load: (row) => set(toScript(row.get(index))) };
  }
  // The script gets the row's own Date, so a call such as setHours changes the row.
  const DateWrapper = bridge.wrapperOf(new JavaDate(0));
  let date: JavaDate | null = null;
  let loaded: number | undefined;
  return {
    load(row) {
      const millis = row.get(index);
      date = millis === null ? null : new JavaDate(millis);
      loaded = date?.millis;
      set(date && new DateWrapper(date));
    },
    store(row) {
      if (date && date.millis !== loaded) row.set(index, date.millis);
    },
  };
}

/** `row` is the row itself: what the script assigns to its elements goes on to the next step. */
function bindRow({ program, bridge, input, output }: BindingContext): Binding {
  const { set } = program.variable('row');
  const readers = input.fields.map((_, index) => compileFromScript(output.fields[index], bridge));
  let cells: unknown[] = [];
  let loaded: unknown[] = [];
  return {
    load(row) {
      cells = bridge.wrap(toJavaRow(row.batch.row(row.index), input)) as unknown[];
      loaded = [...cells];
      set(cells);
    },
    store(row) {
      readers.forEach((read, index) => {
        try {
          if (cells[index] !== loaded[index]) row.set(index, read(cells[index]));
        } catch (error) {
          throw locate(error, { field: input.names[index] });
        }
      });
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
  return inSequence(writers);
}
