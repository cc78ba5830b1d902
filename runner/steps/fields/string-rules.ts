import { failed } from '../../errors.js';
import { expanded, parsed, text } from '../../kettle/settings.js';
import type { Layout } from '../../rows/layout.js';
import { editRows, type EditableRow } from '../../transformation/edit-rows.js';
import type { Step } from '../../transformation/step.js';
import { compileFormatter } from '../../values/conversion.js';
import { createField } from '../../values/types.js';

/** A rule rewrites a String in place, or into a new field if it names one. */
export interface StringRule {
  source: string;
  target: string;
}

export const ruleFields = { source: text('in_stream_name'), target: expanded('out_stream_name') };

/** Kettle 8 writes "yes", and Kettle 9 "Y". */
export const yesOrNo = (path: string) => parsed(path, (value) => /^y(es)?$/i.test(value));

export function requireString(input: Layout, name: string): number {
  const index = input.require(name);
  const { type } = input.fields[index];
  if (type !== 'String')
    throw failed(`it must be a String, and is of type ${type}`, { field: name });
  return index;
}

/** For a field whose values a step replaces, so that its original text no longer counts. */
export function withoutLazy(layout: Layout, name: string): Layout {
  const index = layout.require(name);
  return layout.replace(index, { ...layout.fields[index], lazy: undefined });
}

export function ruleLayout(
  input: Layout,
  rules: readonly StringRule[],
  origin: string,
  length = -1,
) {
  let layout = input;
  for (const { source, target } of rules) {
    layout = target
      ? layout.append([createField(target, 'String', { length, origin })])
      : withoutLazy(layout, source);
  }
  return layout;
}

export interface Rewriting<Rule> {
  rules: readonly Rule[];
  compile: (rule: Rule, input: Layout) => (text: string, row: EditableRow) => string | null;
  /** Whether a rule sees what earlier ones wrote in place. */
  isChained?: boolean;
  errorCode: string;
}

/** Null stays null. */
export function rewriteStrings<Rule extends StringRule>(step: Step, rewriting: Rewriting<Rule>) {
  const { rules, compile, isChained, errorCode } = rewriting;
  function compileEditor(input: Layout) {
    let added = input.size;
    const edits = rules.map((rule) => {
      const from = requireString(input, rule.source);
      const read = compileFormatter(input.fields[from]);
      return { from, to: rule.target ? added++ : from, read, rewrite: compile(rule, input) };
    });
    return (row: EditableRow) => {
      for (const { from, to, read, rewrite } of edits) {
        const value = read(isChained ? row.get(from) : row.batch.columns[from].get(row.index));
        row.set(to, value === null ? null : rewrite(value, row));
      }
    };
  }
  return editRows(step, compileEditor, errorCode);
}
