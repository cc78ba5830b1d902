import { parseXml } from '../../../kettle/parse-xml.js';
import { withChildren, withText, type Edit } from './edit-xml.js';

const isTrue = (value: string) => /^(y|yes|true|1)$/i.test(value);

/** In the order of the numbers that Kettle injects for them. */
const MEMORY_AGGREGATES = [
  ...['-', 'SUM', 'AVERAGE', 'MEDIAN', 'PERCENTILE', 'MIN', 'MAX', 'COUNT_ALL', 'CONCAT_COMMA'],
  ...['FIRST', 'LAST', 'FIRST_INCL_NULL', 'LAST_INCL_NULL', 'STD_DEV', 'CONCAT_STRING'],
  ...['COUNT_DISTINCT', 'COUNT_ANY'],
];

function numbered(codes: readonly string[]) {
  return (value: string) => withText((/^\d+$/.test(value) && codes[Number(value)]) || value);
}

/** How an injected text is written into a tag. */
export const FORMS: Record<string, (value: string) => Edit> = {
  text: withText,
  flag: (value) => withText(isTrue(value) ? 'Y' : 'N'),
  boolean: (value) => withText(String(isTrue(value))),
  aggregate: numbered(MEMORY_AGGREGATES),
  direction: numbered(['LEAD', 'LAG']),
  condition: (value) => (parent) => withChildren(parent, [parseXml(value, 'condition')]),
};
