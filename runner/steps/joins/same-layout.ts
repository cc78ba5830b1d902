import { failed } from '../../errors.js';
import type { Layout } from '../../rows/layout.js';
import type { Step } from '../../transformation/step.js';
import type { Field } from '../../values/types.js';

function describe(field: Field | undefined): string {
  return field ? `${field.type} "${field.name}"` : 'missing';
}

/** Fails unless the two info inputs agree in names and types, or one has no rows. */
export async function requireSameLayout(step: Step, first: string, second: string): Promise<void> {
  const layouts: Layout[] = [];
  for (const input of [step.inputFrom(first), step.inputFrom(second)]) {
    if (!(await input.hasRows())) return;
    layouts.push(await input.layout());
  }
  for (let index = 0; index < Math.max(layouts[0].size, layouts[1].size); index++) {
    const [one, other] = layouts.map(({ fields }) => describe(fields.at(index)));
    if (one.toLowerCase() === other.toLowerCase()) continue;
    throw failed(
      `its inputs must have the same layout, but field ${index + 1} is ` +
        `${one} from "${first}" and ${other} from "${second}"`,
    );
  }
}

/** The layout of the first of some steps whose layout is known. */
export function firstKnownLayout(steps: readonly string[], info: (step: string) => Layout): Layout {
  return steps.map(info).find((layout) => layout.size > 0) ?? info('');
}
