import { failed } from '../errors.js';
import type { Field } from '../values/types.js';

/** The fields of a row, in order. Names are found whatever their letter case, as in Kettle. */
export class Layout {
  static readonly EMPTY = new Layout([]);

  readonly fields: readonly Field[];

  constructor(fields: readonly Field[]) {
    this.fields = fields;
  }

  get size(): number {
    return this.fields.length;
  }

  get names(): string[] {
    return this.fields.map((field) => field.name);
  }

  /** -1 if there is no such field. */
  indexOf(name: string): number {
    return indexOfField(this.fields, name);
  }

  /** The index of a field that must be there. */
  require(name: string): number {
    const index = this.indexOf(name);
    if (index < 0) {
      const names = this.names.join(', ') || 'no fields';
      throw failed(`the input has no such field; it has ${names}`, { field: name });
    }
    return index;
  }

  field(name: string): Field {
    return this.fields[this.require(name)];
  }

  /** Adds fields at the end. One whose name is taken becomes `name_1`, `name_2` and so on. */
  append(added: readonly Field[]): Layout {
    const fields = [...this.fields];
    for (const field of added) {
      let name = field.name;
      for (let suffix = 1; name !== '' && indexOfField(fields, name) >= 0; suffix++) {
        name = `${field.name}_${suffix}`;
      }
      fields.push({ ...field, name });
    }
    return new Layout(fields);
  }

  replace(index: number, field: Field): Layout {
    return new Layout(this.fields.with(index, field));
  }

  pick(indices: readonly number[]): Layout {
    return new Layout(indices.map((index) => this.fields[index]));
  }
}

function indexOfField(fields: readonly Field[], name: string): number {
  const wanted = name.toLowerCase();
  return fields.findIndex((field) => field.name.toLowerCase() === wanted);
}
