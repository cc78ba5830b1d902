import path from 'node:path';
import { cannotLoad, locate } from '../errors.js';
import { LIMITS } from '../limits.js';
import { readParameters, type Parameter } from './parameters.js';
import { readXmlFile } from './parse-xml.js';
import { sameName } from './transformation.js';
import type { XmlElement } from './xml.js';

export type HopCondition = 'always' | 'success' | 'failure';

export interface EntryModel {
  name: string;
  type: string;
  element: XmlElement;
}

/** One place on the canvas. An entry that is drawn twice has two, each with hops of its own. */
export interface EntryCopy {
  entry: EntryModel;
  number: number;
  /** Whether the entries after it start all at once. */
  parallel: boolean;
  /** The enabled ones, in the order in which they are followed. */
  hops: { to: EntryCopy; when: HopCondition }[];
}

export interface JobModel {
  file: string;
  name: string;
  /** Its folder in a Kettle repository. */
  directory: string;
  element: XmlElement;
  parameters: Parameter[];
  /** Those that START can reach, START first. */
  copies: EntryCopy[];
}

/** The tags that every entry has, apart from its own settings. */
export const COMMON_ENTRY_TAGS = [
  ...['name', 'description', 'type', 'attributes', 'attributes_kjc'],
  ...['parallel', 'draw', 'nr', 'xloc', 'yloc'],
];

export async function loadJob(file: string): Promise<JobModel> {
  const element = await readXmlFile(file, 'job');
  try {
    const copies = readCopies(element);
    for (const hop of element.all('hops/hop')) addHop(hop, copies);
    return {
      file,
      name: element.text('name') || path.parse(file).name,
      directory: element.text('directory') || '/',
      element,
      parameters: readParameters(element.all('parameters/parameter')),
      copies: reachableCopies(copies),
    };
  } catch (error) {
    throw locate(error, { file });
  }
}

/** The entries that can run, each once. */
export function runningEntries({ copies }: JobModel): EntryModel[] {
  return [...new Set(copies.map((copy) => copy.entry))];
}

function readCopies(root: XmlElement): EntryCopy[] {
  const elements = root.all('entries/entry');
  if (elements.length > LIMITS.entries) {
    throw cannotLoad(`it has ${elements.length} entries, and the limit is ${LIMITS.entries}`);
  }
  const copies: EntryCopy[] = [];
  for (const element of elements) {
    const own = readEntry(element);
    const number = element.integer('nr', 0);
    const entry = copies.find((copy) => sameName(copy.entry.name, own.name))?.entry ?? own;
    copies.push({ entry, number, parallel: element.flag('parallel'), hops: [] });
  }
  return copies;
}

function readEntry(element: XmlElement): EntryModel {
  const name = element.text('name');
  const type = element.text('type').trim();
  if (type === '') throw cannotLoad('an entry needs a <type>', { line: element.line });
  return { name, type, element };
}

function addHop(hop: XmlElement, copies: EntryCopy[]): void {
  if (!hop.flag('enabled', true) || hop.text('from') === '' || hop.text('to') === '') return;
  const [from, to] = ['from', 'to'].map((end) => {
    const [name, number] = [hop.text(end), hop.integer(`${end}_nr`, 0)];
    return copies.find((copy) => sameName(copy.entry.name, name) && copy.number === number);
  });
  if (!from) return;
  if (!to) {
    const cause = `a hop leads to the entry "${hop.text('to')}", which is not in the file`;
    throw cannotLoad(cause, { line: hop.line });
  }
  // As in Kettle, a repeated hop is followed again, on the first one's condition.
  const when = from.hops.find((earlier) => earlier.to === to)?.when ?? hopCondition(hop);
  from.hops.push({ to, when });
}

export function hopCondition(hop: XmlElement): HopCondition {
  if (hop.flag('unconditional')) return 'always';
  return hop.flag('evaluation', true) ? 'success' : 'failure';
}

function reachableCopies(copies: EntryCopy[]): EntryCopy[] {
  const start = copies.find(
    ({ entry }) => sameName(entry.type, 'SPECIAL') && entry.element.flag('start'),
  );
  if (!start) throw cannotLoad('the job has no START entry');
  const reached = new Set([start]);
  for (const copy of reached) {
    for (const hop of copy.hops) reached.add(hop.to);
  }
  return [...reached];
}
