import { choice, derived, expanded, group, list, text } from '../../../kettle/settings.js';

/** Each code, and the description that old files hold in its place. */
const DESCRIPTIONS = {
  SUM: 'Sum',
  AVERAGE: 'Average (Mean)',
  MEDIAN: 'Median',
  PERCENTILE: 'Percentile (linear interpolation)',
  PERCENTILE_NEAREST_RANK: 'Percentile (nearest-rank method)',
  MIN: 'Minimum',
  MAX: 'Maximum',
  COUNT_ALL: 'Number of Values (N)',
  COUNT_DISTINCT: 'Number of Distinct Values (N)',
  COUNT_ANY: 'Number of rows (without field argument)',
  CONCAT_COMMA: 'Concatenate strings separated by ,',
  CONCAT_STRING: 'Concatenate strings separated by',
  FIRST: 'First non-null value',
  LAST: 'Last non-null value',
  FIRST_INCL_NULL: 'First value',
  LAST_INCL_NULL: 'Last value',
  CUM_SUM: 'Cumulative sum (all rows option only!)',
  CUM_AVG: 'Cumulative average (all rows option only!)',
  STD_DEV: 'Standard deviation (population)',
  STD_DEV_SAMPLE: 'Standard deviation (sample)',
};

export type AggregateKind = keyof typeof DESCRIPTIONS;

const KINDS = Object.fromEntries(
  Object.entries(DESCRIPTIONS).flatMap(([kind, description]) => [
    [kind, kind as AggregateKind],
    [description, kind as AggregateKind],
  ]),
);

export interface AggregateSetting {
  name: string;
  subject: string;
  kind: AggregateKind;
  /** A separator or a percentage. */
  parameter: string;
}

const aggregate = group({
  name: text('aggregate'),
  subject: text('subject'),
  kind: choice<AggregateKind | '-'>('type', { ...KINDS, '-': '-' }, '-'),
  parameter: expanded('valuefield'),
});

export const groupFieldsSetting = list('group/field', text('name'));

/** What GroupBy and MemoryGroupBy have in common. */
export const groupingSetting = derived(
  group({
    keys: groupFieldsSetting,
    listed: list('fields/field', aggregate),
    giveBackRow: text('give_back_row'),
  }),
  ({ keys, listed, giveBackRow }) => {
    const aggregates = listed.filter((one): one is AggregateSetting => one.kind !== '-');
    const counts = aggregates.some(({ kind }) => isCount(kind));
    return { keys, aggregates, alwaysOneRow: giveBackRow ? /^y$/i.test(giveBackRow) : counts };
  },
);

export type Grouping = ReturnType<typeof groupingSetting.read>;

export const isCount = (kind: AggregateKind) => kind.startsWith('COUNT_');
export const isCumulative = (kind: AggregateKind) => kind.startsWith('CUM_');
/** Whether its result is one of the subject's values. */
export const picksValue = (kind: AggregateKind) => /^(MIN|MAX|FIRST|LAST)/.test(kind);
