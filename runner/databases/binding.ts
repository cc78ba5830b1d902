// What Kettle does to a value before JDBC sees it.
import { locate } from '../errors.js';
import { BytesColumn, NULL_START, NumberColumn, ValueColumn, type Column } from '../rows/column.js';
import { compileFormatter } from '../values/conversion.js';
import { valueDefaults } from '../values/defaults.js';
import { digitsOfDouble, roundDigits } from '../values/digits.js';
import { createField, type Field, type Value, type ValueType } from '../values/types.js';
import type { Parameter } from './dialect.js';
import type { Traits } from './target.js';

interface Binding {
  field: Field;
  /** For values that are not null. Absent if they go as they are. */
  adjust?: (value: Value) => Value;
}

export function parameter(type: ValueType, value: Value): Parameter {
  return { field: createField('', type), value };
}

export class Binder {
  readonly #traits: Traits;
  readonly #bindings = new WeakMap<Field, Binding>();

  constructor(traits: Traits) {
    this.#traits = traits;
  }

  parameter(given: Parameter): Parameter {
    const { field, adjust } = this.#bindingOf(given.field);
    return { field, value: given.value === null || !adjust ? given.value : adjust(given.value) };
  }

  column(given: Field, column: Column): { field: Field; values: Column } {
    const { field, adjust } = this.#bindingOf(given);
    if (column instanceof NumberColumn && !adjust) return { field, values: column };
    if (column instanceof BytesColumn && isVerbatim(given)) {
      return { field, values: adjust ? withEmptyAsNull(column) : column };
    }
    const values = new Array<Value>(column.length);
    try {
      for (let row = 0; row < values.length; row++) {
        const value = column.get(row);
        values[row] = value === null || !adjust ? value : adjust(value);
      }
    } catch (error) {
      throw locate(error, { field: given.name });
    }
    return { field, values: new ValueColumn(values) };
  }

  #bindingOf(field: Field): Binding {
    let binding = this.#bindings.get(field);
    if (!binding) this.#bindings.set(field, (binding = compileBinding(field, this.#traits)));
    return binding;
  }
}

function isVerbatim({ trim = 'none', padded }: Field): boolean {
  return trim === 'none' && !padded;
}

function compileBinding(field: Field, traits: Traits): Binding {
  if (field.type === 'Boolean' && !traits.hasBooleans) {
    return { field: createField(field.name, 'String'), adjust: (value) => (value ? 'Y' : 'N') };
  }
  if (field.type === 'Number' && field.precision >= 0) {
    return { field, adjust: (value) => roundHalfEven(value as number, field.precision) };
  }
  if (field.type !== 'String') return { field };
  const shown = isVerbatim(field) ? undefined : compileFormatter(field);
  if (valueDefaults().emptyDiffersFromNull) return { field, adjust: shown };
  return { field, adjust: (value) => (value === '' ? null : (shown?.(value) ?? value)) };
}

function roundHalfEven(value: number, places: number): number {
  const scale = 10 ** places;
  if (!Number.isFinite(value) || Math.round(value * scale) / scale === value) return value;
  const exact = digitsOfDouble(Math.abs(value));
  const { digits, point } = roundDigits(exact, exact.point + places);
  return Math.sign(value) * Number(`0.${digits}e${point}`) + 0;
}

function withEmptyAsNull({ bytes, starts, ends }: BytesColumn): BytesColumn {
  const marked = starts.slice();
  for (let row = 0; row < marked.length; row++) {
    if (marked[row] === ends[row]) marked[row] = NULL_START;
  }
  return new BytesColumn(bytes, marked, ends);
}
