import { locate, messageOf } from '../../../errors.js';
import type { Input, Step } from '../../../transformation/step.js';
import { compileFieldConversion } from '../../../values/conversion.js';
import type { Field, Value } from '../../../values/types.js';
import { isNumeric } from '../../../values/type-names.js';
import { KeyFields, reportDisorder } from '../../groups/keys/key-fields.js';
import { compileKeyComparison, Cursor, type KeyAt } from './cursor.js';

/** Loaded cursors for the named info inputs, each with its own key fields. */
export async function openSortedInputs(
  step: Step,
  sources: readonly { name: string; keys: readonly string[] }[],
): Promise<Cursor[]> {
  const cursors = [];
  for (const { name, keys } of sources) {
    const input = step.inputFrom(name);
    cursors.push(new Cursor(input, await keyOf(input, keys, name)));
  }
  const labels = sources.map(({ name }) => `the rows from "${name}"`);
  await loadAndWatch(step, cursors, labels);
  return cursors;
}

/** Kettle looks for fields only in a stream that has rows. */
export async function keyOf(input: Input, names: readonly string[], source: string) {
  const layout = await input.layout();
  const wanted = (await input.hasRows()) ? names : [];
  try {
    return KeyFields.named(layout, wanted);
  } catch (error) {
    throw Object.assign(locate(error, {}), { message: `from "${source}", ${messageOf(error)}` });
  }
}

/** Loads each cursor, and reports the first row that is out of the order the first key sets. */
export async function loadAndWatch(
  step: Step,
  cursors: readonly Cursor[],
  labels: readonly string[],
): Promise<void> {
  const leading = cursors.find(({ key }) => key.fields.length > 0)?.key.fields ?? [];
  const report = (cause: string, row: number) => {
    for (const cursor of cursors) cursor.inspect = undefined;
    reportDisorder(step, cause, row);
  };
  cursors.forEach((cursor, index) => {
    cursor.inspect = compileOrderCheck(cursor.key, leading, (keys, row) =>
      report(`${labels[index]} are not sorted: the key ${keys}`, row),
    );
  });
  for (const cursor of cursors) await cursor.load();
}

function compileOrderCheck(
  key: KeyFields,
  leading: readonly Field[],
  report: (keys: string, row: number) => void,
): (keys: Value[][], length: number) => void {
  const views = key.fields.map((field, part) => viewAs(field, leading.at(part) ?? field));
  const compare = compileKeyComparison(views.map(({ field }) => field));
  const describe = ({ given, row }: { given: Value[][]; row: number }) =>
    key.describe(given.map((values) => values[row]));
  let previous: (KeyAt & { given: Value[][] }) | undefined;
  let rowsBefore = 0;
  return (given, length) => {
    const keys = given.map((values, part) => views[part].convert(values));
    for (let row = 0; row < length; row++) {
      const current = { keys, given, row };
      if (previous && compare(previous, current) > 0) {
        return report(`${describe(current)} follows ${describe(previous)}`, rowsBefore + row + 1);
      }
      previous = current;
    }
    rowsBefore += length;
  };
}

/** Keys are matched in the leading field's type and order, so that is how they must be sorted. */
function viewAs(own: Field, leading: Field) {
  const unchanged = (values: Value[]) => values;
  if (own.type === leading.type) return { field: leading, convert: unchanged };
  if (isNumeric(own.type) && isNumeric(leading.type)) {
    return { field: { ...own, descending: leading.descending }, convert: unchanged };
  }
  const convert = compileFieldConversion(own, leading);
  const convertIfAble = (value: Value) => {
    try {
      return convert(value);
    } catch {
      // The join fails by itself if it ever has to compare this value.
      return null;
    }
  };
  return { field: leading, convert: (values: Value[]) => values.map(convertIfAble) };
}
