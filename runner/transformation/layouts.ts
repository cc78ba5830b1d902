import { sameName, type HopModel } from '../kettle/transformation.js';
import type { Variables } from '../kettle/variables.js';
import { Layout } from '../rows/layout.js';
import type { PreparedStep } from './prepare.js';

/** Works out layouts before a run. One is undefined where only the run can tell. */
export class LayoutInference {
  readonly #steps: readonly PreparedStep[];
  readonly #hops: readonly HopModel[];
  readonly #variables: Variables;
  readonly #outputs = new Map<string, Layout | undefined>();

  constructor(steps: readonly PreparedStep[], hops: readonly HopModel[], variables: Variables) {
    this.#steps = steps;
    this.#hops = hops.filter((hop) => hop.enabled);
    this.#variables = variables;
  }

  /** The steps that feed a step's main input. */
  mainSources({ model, declaration, settings }: PreparedStep): string[] {
    const apart = declaration.infoInputs?.(settings) ?? [];
    const sources = this.#hops.filter((hop) => hop.to === model.name).map((hop) => hop.from);
    return sources.filter((source) => !apart.some((name) => sameName(name, source)));
  }

  onHop(from: string, to: string): Layout | undefined {
    const errorTarget = this.find(from)?.model.errorHandling?.target ?? '';
    return sameName(errorTarget, to) ? undefined : this.outputOf(from);
  }

  outputOf(name: string): Layout | undefined {
    if (!this.#outputs.has(name)) {
      // Set first, so that hops which form a loop end here.
      this.#outputs.set(name, undefined);
      this.#outputs.set(name, this.#infer(name));
    }
    return this.#outputs.get(name);
  }

  find(name: string): PreparedStep | undefined {
    return this.#steps.find(({ model }) => sameName(model.name, name));
  }

  #infer(name: string): Layout | undefined {
    const step = this.find(name);
    if (!step) return undefined;
    const known = (source?: string): Layout => {
      const layout = source ? this.onHop(source, name) : Layout.EMPTY;
      if (!layout) throw new Error(`the layout of ${source} is unknown`);
      return layout;
    };
    try {
      const input = known(this.mainSources(step).at(0));
      const context = { settings: step.settings, name, variables: this.#variables };
      return step.declaration.fields?.({ ...context, input, info: known });
    } catch {
      return undefined;
    }
  }
}
