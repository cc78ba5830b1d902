import path from 'node:path';
import type { Entry } from '../../job/entry.js';
import type { VariableScope } from '../../kettle/variables.js';
import { VariableSpace, type SpaceSource } from '../../scripting/java/variable-space.js';

/** Where a variable set on the job itself, on its parent, and on any job above that, reaches. */
const SCOPES: readonly VariableScope[] = ['parent-job', 'grand-parent-job', 'root-job'];

function sourceOf(entry: Entry, name: string, height = 0): SpaceSource {
  const { variables, log, job } = entry;
  const scope = SCOPES[Math.min(height, SCOPES.length - 1)];
  const setVariable = (variable: string, value: string | null) =>
    entry.setVariable(variable, value, scope);
  return { name, file: job.file, variables, log, setVariable };
}

/** Kettle's Job and JobMeta. */
export class JavaJob extends VariableSpace {
  readonly #entry: Entry;
  readonly #height: number;

  constructor(entry: Entry, height = 0) {
    const caller = entry.assignment.callers.at(-height);
    super(
      sourceOf(entry, height === 0 ? entry.job.name : path.parse(caller?.file ?? '').name, height),
    );
    this.#entry = entry;
    this.#height = height;
  }

  getJobname(): string {
    return this.getName();
  }

  getJobMeta(): this {
    return this;
  }

  getParentJob(): JavaJob | null {
    const hasParent = this.#height < this.#entry.assignment.callers.length;
    return hasParent ? new JavaJob(this.#entry, this.#height + 1) : null;
  }

  listParameters(): string[] {
    return this.#entry.job.parameters.map(({ name }) => name);
  }
}

export class JavaEntry extends VariableSpace {
  readonly #entry: Entry;

  constructor(entry: Entry) {
    super(sourceOf(entry, entry.name));
    this.#entry = entry;
  }

  getParentJob(): JavaJob {
    return new JavaJob(this.#entry);
  }
}
