import { kindOfFile, preflight, type PreflightHost } from '../job/preflight.js';
import type { VariableValues } from '../kettle/variables.js';
import type { Remark } from './findings.js';

/** Which file calls which, as far as can be told before a run. */
export class CallGraph {
  readonly #callees = new Map<string, Set<string>>();
  readonly #called = new Set<string>();
  /** By file and line. Null where some caller's variables do lead to a file. */
  readonly #unresolved = new Map<string, { file: string; remark: Remark } | null>();

  static async of(
    files: readonly string[],
    host: PreflightHost,
    parameters: VariableValues = {},
  ): Promise<CallGraph> {
    const graph = new CallGraph();
    const isJob = (file: string) => Number(kindOfFile(file) === 'job');
    for (const file of files.toSorted((a, b) => isJob(b) - isJob(a))) {
      if (!graph.#called.has(file)) await graph.#walk(file, parameters, host);
    }
    return graph;
  }

  isCalled(file: string): boolean {
    return this.#called.has(file);
  }

  callersOf(file: string): string[] {
    return [...this.#callees].flatMap(([caller, callees]) => (callees.has(file) ? caller : []));
  }

  /** The file, and all that it calls at any depth. */
  reach(file: string): Set<string> {
    const reached = new Set([file]);
    for (const caller of reached) {
      for (const callee of this.#callees.get(caller) ?? []) reached.add(callee);
    }
    return reached;
  }

  missingFrom(file: string): Remark[] {
    return [...this.#unresolved.values()].flatMap((one) => (one?.file === file ? one.remark : []));
  }

  async #walk(top: string, parameters: VariableValues, host: PreflightHost): Promise<void> {
    const { calls } = await preflight(top, parameters, host);
    for (const { file = top, line, entry, step = entry, target, problem } of calls) {
      const key = `${file}:${line}`;
      if (target !== undefined) {
        this.#callees.set(file, (this.#callees.get(file) ?? new Set<string>()).add(target));
        if (target !== file) this.#called.add(target);
        this.#unresolved.set(key, null);
      } else if (problem && !this.#unresolved.has(key) && !/\$\{|%%/.test(problem.cause)) {
        const remark: Remark = {
          code: 'missing-file',
          step: step ?? null,
          line,
          message: problem.cause,
        };
        this.#unresolved.set(key, { file, remark });
      }
    }
  }
}
