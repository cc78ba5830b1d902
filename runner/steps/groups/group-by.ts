import { derived, flag, group, noEffect, text } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { createField } from '../../values/types.js';
import {
  bindAggregate,
  fieldOrBlank,
  maskedResultField,
  sizedResultField,
  type BoundAggregate,
} from './aggregates/aggregation.js';
import { AnnotatedRows } from './aggregates/annotated-rows.js';
import { withZeroRule } from './aggregates/null-rules.js';
import { OpenGroup } from './aggregates/open-group.js';
import {
  groupingSetting,
  isCumulative,
  type AggregateSetting,
  type Grouping,
} from './aggregates/settings.js';
import { KeyFields } from './keys/key-fields.js';
import { readGroups, UNGROUPED_INPUT_LIMIT, type GroupReader } from './keys/read-groups.js';
import { counterField } from './counter-field.js';
import { SummaryRows } from './summary-rows.js';

type GroupByStep = Step<{ grouping: Grouping; allRows: boolean; lineField: string }>;

export default defineStep({
  ids: ['GroupBy'],
  summary: 'Aggregates each run of rows that have the same group fields.',
  limits: [UNGROUPED_INPUT_LIMIT],
  departures: [
    'A sum of BigNumbers is exact.',
    'A nearest-rank percentile of no values is null, where Kettle crashes.',
  ],
  settings: {
    grouping: groupingSetting,
    allRows: flag('all_rows'),
    lineField: derived(
      group({ isAdded: flag('add_linenr'), name: text('linenr_fieldname') }),
      ({ isAdded, name }) => (isAdded ? name : ''),
    ),
    unused: noEffect('directory', 'prefix', 'ignore_aggregate', 'field_ignore'),
  },
  needsAllRows: true,
  needsSortedInput: ({ grouping }) => grouping.keys.length > 0,
  fields({ settings: { grouping, allRows, lineField }, input, name }) {
    if (allRows) {
      const results = grouping.aggregates.map((one) => maskedResultField(one, input, name));
      return input.append(lineField ? [...results, counterField(lineField, name)] : results);
    }
    const keys = grouping.keys.map((key) => fieldOrBlank(input, key));
    const results = grouping.aggregates.map((one) => sizedResultField(one, input, name));
    return Layout.EMPTY.append([...keys, ...results]);
  },
  async run(step) {
    const { grouping, allRows } = step.settings;
    const [input, output] = [await step.input.layout(), await step.outputLayout()];
    if (!(await step.input.hasRows())) {
      if (grouping.alwaysOneRow && !allRows) await step.output.send(rowOfNoGroup(step, output));
      return;
    }
    const key = KeyFields.named(input, grouping.keys);
    const reader = allRows ? annotator(step, input, output) : summariser(step, input, output, key);
    await readGroups(step, key, reader);
  },
});

function bindAll(
  { variables }: Step,
  aggregates: AggregateSetting[],
  input: Layout,
  output: Layout,
): BoundAggregate[] {
  const results = output.fields.slice(output.size - aggregates.length);
  const context = { input, variables, inMemory: false };
  return aggregates.map((setting, index) => bindAggregate(setting, results[index], context));
}

function summariser(step: GroupByStep, input: Layout, output: Layout, key: KeyFields): GroupReader {
  const { aggregates } = step.settings.grouping;
  // Kettle works out a cumulative aggregate only when it passes all rows.
  const bound = bindAll(step, aggregates, input, output).map((one, index) => {
    if (!isCumulative(aggregates[index].kind)) return one;
    const { type } = output.fields[key.fields.length + index];
    const nothing = () => ({ add: () => undefined, result: () => null });
    return { ...one, start: withZeroRule(nothing, type, step.variables) };
  });
  const open = new OpenGroup(step, bound);
  const rows = new SummaryRows(step, output, key.indices);
  return {
    add: (batch, start, end) => open.add(batch, start, end),
    close: (batch, row) => rows.add(batch, row, open.close()),
    flush: () => rows.flush(),
  };
}

function annotator(step: GroupByStep, input: Layout, output: Layout): GroupReader {
  const { grouping, lineField } = step.settings;
  const lineNumber: AggregateSetting = { name: '', subject: '', kind: 'COUNT_ANY', parameter: '' };
  const aggregates = lineField ? [...grouping.aggregates, lineNumber] : grouping.aggregates;
  const annotations = bindAll(step, aggregates, input, output).map((one, index) => ({
    ...one,
    isRunning: aggregates[index] === lineNumber || isCumulative(aggregates[index].kind),
  }));
  return new AnnotatedRows(step, output, annotations);
}

function rowOfNoGroup(step: GroupByStep, output: Layout): Batch {
  const { keys, aggregates } = step.settings.grouping;
  const subjects = new Layout(aggregates.map(({ subject }) => createField(subject, 'String')));
  const results = bindAll(step, aggregates, subjects, output).map(({ start }) => start().result());
  return Batch.fromRows(output, [[...keys.map(() => null), ...results]]);
}
