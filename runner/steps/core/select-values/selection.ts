import { failed } from '../../../errors.js';
import { Layout } from '../../../rows/layout.js';
import { defaultFormats } from '../../../values/defaults.js';
import { createField, type Field } from '../../../values/types.js';
import type { Change, SelectSettings } from './settings.js';

/** Where each output field comes from. */
export interface Selection {
  readonly layout: Layout;
  readonly sources: readonly number[];
  /** The output fields whose values change, with the formats in which the old ones are taken. */
  readonly conversions: readonly { index: number; from: Field }[];
}

type Picked = Pick<Selection, 'layout' | 'sources'>;

function definedOnly(formats: Partial<Field>): Partial<Field> {
  return Object.fromEntries(Object.entries(formats).filter(([, value]) => value !== undefined));
}

function requireDistinct(names: readonly string[], tab: string): void {
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) throw failed(`it is ${tab} more than once`, { field: repeated });
}

function select(input: Layout, { selected, keepsOthers }: SelectSettings): Picked {
  if (selected.length === 0) return { layout: input, sources: [...input.fields.keys()] };
  requireDistinct(
    selected.map(({ name, rename }) => rename || name),
    'selected',
  );
  const sources = selected.map(({ name }) => input.require(name));
  const fields = selected.map(({ rename, sizes }, position) => {
    const field = input.fields[sources[position]];
    return { ...field, ...definedOnly(sizes), name: rename || field.name };
  });
  const otherNames = input.names.filter((name) => !sources.includes(input.indexOf(name))).sort();
  const others = keepsOthers ? otherNames.map((name) => input.indexOf(name)) : [];
  const layout = Layout.EMPTY.append([...fields, ...input.pick(others).fields]);
  return { layout, sources: [...sources, ...others] };
}

function remove({ layout, sources }: Picked, names: readonly string[]): Picked {
  requireDistinct(names, 'removed');
  const removed = names.map((name) => layout.require(name));
  const kept = [...sources.keys()].filter((index) => !removed.includes(index));
  return { layout: layout.pick(kept), sources: kept.map((index) => sources[index]) };
}

function changeType(field: Field, { type }: Change, resetsFormats: boolean): Field {
  if (resetsFormats) return createField(field.name, type, defaultFormats(type));
  return { ...field, type, currencySymbol: undefined, padded: false, descending: false };
}

function applyChange(layout: Layout, change: Change, resetsFormats: boolean): Layout {
  const index = layout.indexOf(change.name);
  if (index < 0) return layout;
  let field: Field = { ...layout.fields[index], name: change.rename || layout.fields[index].name };
  const changesType = change.type !== 'None' && change.type !== field.type;
  if (changesType) {
    // Only with a new type does Kettle see that the new name is taken.
    const others = layout.pick([...layout.fields.keys()].filter((other) => other !== index));
    field = others.append([changeType(field, change, resetsFormats)]).fields.at(-1)!;
  }
  if (changesType || change.storage === 'normal') field = { ...field, lazy: undefined };
  const formats = definedOnly({ ...change.sizes, ...change.formats });
  return layout.replace(index, { ...field, ...formats, ...change.rules });
}

/** The three tabs apply in turn, each to the names that the one before it left. */
export function planSelection(input: Layout, settings: SelectSettings): Selection {
  const { changes, typeChangeResetsFormats } = settings;
  const { layout: before, sources } = remove(select(input, settings), settings.removed);
  requireDistinct(
    changes.map(({ name }) => name),
    'changed',
  );
  let layout = before;
  for (const change of changes) layout = applyChange(layout, change, typeChangeResetsFormats);
  const conversions = changes
    .map(({ name, formats, rules }) => {
      const index = before.require(name);
      return { index, from: { ...before.fields[index], ...definedOnly(formats), ...rules } };
    })
    .filter(({ index, from }) => {
      const to = layout.fields[index];
      return from.type !== to.type || from.lazy !== to.lazy;
    });
  return { layout, sources, conversions };
}
