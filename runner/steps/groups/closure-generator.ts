import { failed } from '../../errors.js';
import { flag, text } from '../../kettle/settings.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileFormatter } from '../../values/conversion.js';
import { compileHashCode, type Key } from '../../values/keys.js';
import type { Field, Value } from '../../values/types.js';
import { compileExactKey } from './keys/exact-key.js';
import { hashMapOrder } from './keys/hash-order.js';
import { KeyFields } from './keys/key-fields.js';
import { counterField } from './counter-field.js';

export default defineStep({
  ids: ['ClosureGenerator'],
  summary: 'Turns parent-child rows into a row for each node and each of its ancestors.',
  limits: ['The whole tree is held in memory.'],
  departures: ['A tree may be deeper than 50 levels; only a real loop is an error.'],
  settings: {
    parentField: text('parent_id_field'),
    childField: text('child_id_field'),
    distanceField: text('distance_field'),
    zeroIsRoot: flag('is_root_zero'),
  },
  needsAllRows: true,
  fields({ settings: { parentField, childField, distanceField }, input, name }) {
    const ids = [parentField, childField].map((id) => ({ ...input.field(id), lazy: undefined }));
    return Layout.EMPTY.append([...ids, counterField(distanceField, name)]);
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { parentField, childField, zeroIsRoot } = step.settings;
    const link = KeyFields.named(await step.input.layout(), [parentField, childField]);
    const tree = new Tree(link.fields, zeroIsRoot);
    for await (const batch of step.input) {
      for (let row = 0; row < batch.length; row++) tree.add(link.valuesAt(batch, row));
    }
    const writer = step.output.rows(await step.outputLayout());
    for (const child of tree.children()) {
      for (const [ancestor, distance] of tree.ancestry(child))
        writer.add([ancestor, child, distance]);
      if (writer.isFull) await writer.flush();
    }
  },
});

class Tree {
  readonly #links = new Map<Key, { parent: Value; child: Value }>();
  readonly #field: Field;
  readonly #keyOf: (id: Value) => Key;
  readonly #hash: (id: Value) => number;
  readonly #root: Value;

  constructor([parent, child]: readonly Field[], zeroIsRoot: boolean) {
    if (parent.type !== child.type) {
      throw failed(`the parent id is ${parent.type} and the child id ${child.type}`);
    }
    this.#field = child;
    this.#keyOf = compileExactKey(child);
    this.#hash = compileHashCode(child);
    this.#root = zeroIsRoot && parent.type === 'Integer' ? 0 : null;
  }

  add([parent, child]: Value[]): void {
    this.#links.set(this.#keyOf(child), { parent, child });
  }

  children(): Value[] {
    const children = Array.from(this.#links.values(), ({ child }) => child);
    return this.#inKettleOrder(children).map(([child]) => child);
  }

  /** The node and its ancestors, each with its distance. */
  ancestry(node: Value): [Value, number][] {
    const line = [node];
    for (let at = node; ; line.push(at)) {
      at = this.#links.get(this.#keyOf(at))?.parent ?? null;
      if (at === null || at === this.#root) return this.#inKettleOrder(line);
      if (line.length <= this.#links.size) continue;
      const id = compileFormatter(this.#field)(at);
      throw failed(`${id} is its own ancestor`, { field: this.#field.name });
    }
  }

  #inKettleOrder(ids: Value[]): [Value, number][] {
    const hashCodes = ids.map((id) => (id === null ? 0 : this.#hash(id)));
    return hashMapOrder(hashCodes).map((position) => [ids[position], position]);
  }
}
