import { failed } from '../../errors.js';
import { choice, expanded, flag, group, list, text, type Settings } from '../../kettle/settings.js';
import type { Row } from '../../rows/batch.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { editRows } from '../../transformation/edit-rows.js';
import type { Step } from '../../transformation/step.js';
import { compileFormatter } from '../../values/conversion.js';
import { createField, type Field } from '../../values/types.js';
import { fieldOrBlank } from '../groups/aggregates/aggregation.js';
import { createDefaultField } from '../../values/defaults.js';
import { counterField } from '../groups/counter-field.js';
import { ALGORITHMS, compileMatcher } from './fuzzy-algorithms.js';
import { keyOf } from './sorted/sorted-inputs.js';

const settings = {
  from: text('from'),
  lookupField: expanded('lookupfield'),
  mainField: expanded('mainstreamfield'),
  algorithm: choice('algorithm', ALGORITHMS, ALGORITHMS.levenshtein),
  caseSensitive: flag('caseSensitive'),
  closestOnly: flag('closervalue'),
  least: expanded('minimalValue'),
  greatest: expanded('maximalValue'),
  separator: expanded('separator'),
  matchField: expanded('outputmatchfield'),
  scoreField: expanded('outputvaluefield'),
  values: list('lookup/value', group({ name: text('name'), rename: text('rename') })),
};
type FuzzySettings = Settings<typeof settings>;

export default defineStep({
  ids: ['FuzzyMatch'],
  summary: 'Finds like values in another stream, by edit distance, likeness or sound.',
  limits: ['The lookup stream is held in memory.'],
  departures: [
    'A Needleman-Wunsch distance is an Integer. Kettle declares a String, and fails when it is used.',
    'Soundex codes ignore accents and letters outside A to Z, on which Kettle fails.',
  ],
  settings,
  infoInputs: ({ from }) => [from],
  errorHop: true,
  fields: ({ settings, input, info, name }) =>
    input.append(addedFields(settings, info(settings.from), name)),
  initialise({ settings: { from, lookupField, mainField, matchField } }) {
    if (from && lookupField && mainField && matchField) return;
    throw failed('it must name a lookup step, a lookup field, a main field and a match field');
  },
  async run(step) {
    const { mainField, separator } = step.settings;
    const { texts, values } = await readCandidates(step);
    const find = compileMatcher(step.settings, texts);
    const addsScore = hasScore(step.settings);
    await editRows(
      step,
      (input) => {
        const index = input.require(mainField);
        const format = compileFormatter(input.fields[index]);
        return (row) => {
          const wanted = format(row.get(index));
          const matches = wanted === null ? [] : find(wanted);
          if (matches.length === 0) return;
          const [{ position, score }] = matches;
          const found = matches.map((match) => texts[match.position]).join(separator);
          const added = [found, ...(addsScore ? [score] : []), ...values[position]];
          added.forEach((value, offset) => row.set(input.size + offset, value));
        };
      },
      'FuzzyMatch001',
    );
  },
});

const hasScore = ({ scoreField, closestOnly }: FuzzySettings) => scoreField !== '' && closestOnly;

function retrieved({ closestOnly, algorithm, values }: FuzzySettings) {
  return closestOnly || algorithm.kind === 'sound' ? values : [];
}

function scoreFieldOf({ scoreField, algorithm }: FuzzySettings, origin: string): Field {
  if (algorithm.kind === 'distance') return counterField(scoreField, origin);
  return createDefaultField(scoreField, algorithm.kind === 'sound' ? 'String' : 'Number', {
    origin,
  });
}

function addedFields(settings: FuzzySettings, lookup: Layout, origin: string): Field[] {
  return [
    createField(settings.matchField, 'String', { origin }),
    ...(hasScore(settings) ? [scoreFieldOf(settings, origin)] : []),
    ...retrieved(settings).map(({ name, rename }) => ({
      ...fieldOrBlank(lookup, name),
      name: rename || name,
      lazy: undefined,
      origin,
    })),
  ];
}

async function readCandidates(step: Step<FuzzySettings>) {
  const { from, lookupField } = step.settings;
  const lookup = step.inputFrom(from);
  const names = [lookupField, ...retrieved(step.settings).map(({ name }) => name)];
  const fields = await keyOf(lookup, names, from);
  const candidates = { texts: [] as string[], values: [] as Row[] };
  for await (const batch of lookup) {
    const format = compileFormatter({ ...fields.fields[0], trim: 'none', padded: false });
    for (let row = 0; row < batch.length; row++) {
      const [value, ...rest] = fields.valuesAt(batch, row);
      candidates.texts.push(format(value) ?? '');
      candidates.values.push(rest);
    }
  }
  return candidates;
}
